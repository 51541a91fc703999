// Advances one tile of a block by up to HALO generations.
//
// tile.rs puts the constants WORDS, ROWS, THREADS, LANES and EDGE_VECTORS and the type `Lanes`
// before this text, and straight-line code in place of the four lines that start with `#`.

const KEPT_WORDS = WORDS - 2u;
const KEPT_ROWS = THREADS * ROWS - 2u * HALO;

@group(0) @binding(0) var<uniform> block: Block;
@group(0) @binding(1) var<storage, read> before: array<Lanes>;
@group(0) @binding(2) var<storage, read_write> after: array<Lanes>;
@group(0) @binding(3) var<uniform> generations: u32;

// The first and last row of every thread, for the threads above and below it.
var<workgroup> edges: array<vec4<u32>, EDGE_VECTORS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let column = tile.x * KEPT_WORDS;
    let tile_top = tile.y * KEPT_ROWS;
    let y = tile_top + thread * ROWS;

    // A tile at the right or the bottom reads beyond the halo. Whatever it finds there is too far
    // from the block's own cells to reach them within a pass.
    let first = word_index(block, 0u, column, y) / LANES;
    let column_step = block.pitch / LANES;
    let plane_step = word_index(block, 1u, 0u, 0u) / LANES;
    #load

    // The first and last thread take each other for neighbours, which only spoils spoilt rows.
    let above = (thread + THREADS - 1u) % THREADS;
    let below = (thread + 1u) % THREADS;
    let meets_wall = i32(32u * column) < block.open_columns.x
        || i32(32u * (column + WORDS)) > block.open_columns.y
        || i32(tile_top) < block.open_rows.x
        || i32(tile_top + THREADS * ROWS) > block.open_rows.y;
    for (var generation = 0u; generation < generations; generation++) {
        #clear
        #step
    }

    let first_kept = tile_top + HALO;
    let end_of_kept = min(first_kept + KEPT_ROWS, HALO + block.height);
    #store
}
