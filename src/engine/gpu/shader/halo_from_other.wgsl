// The source of a halo that is filled from another block.

@group(0) @binding(3) var<uniform> other_block: Block;
@group(0) @binding(4) var<storage, read> other_cells: array<u32>;

fn source_block() -> Block {
    return other_block;
}

fn read_source(index: u32) -> u32 {
    return other_cells[index];
}
