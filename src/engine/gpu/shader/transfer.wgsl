// Copies some rows of one plane between a block, which is stored by columns, and a bitmap, which is
// stored by rows. A thread copies one word.

struct Transfer {
    plane: u32,
    first_row: u32,
    rows: u32,
    // The words from the start of one row of the bitmap to the start of the next.
    row_pitch: u32,
    is_upload: u32,
}

@group(0) @binding(0) var<uniform> block: Block;
@group(0) @binding(1) var<storage, read_write> cells: array<u32>;
@group(0) @binding(2) var<storage, read> transfer: Transfer;
@group(0) @binding(3) var<storage, read_write> bitmap: array<u32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= block.words || id.y >= transfer.rows {
        return;
    }
    let in_block = word_index(block, transfer.plane, 1u + id.x, HALO + transfer.first_row + id.y);
    let in_bitmap = id.y * transfer.row_pitch + id.x;
    if transfer.is_upload != 0u {
        cells[in_block] = bitmap[in_bitmap];
    } else {
        bitmap[in_bitmap] = cells[in_block];
    }
}
