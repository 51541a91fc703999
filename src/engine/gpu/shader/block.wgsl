// What every shader knows about a block. This text comes before each of the others.
//
// Coordinates count from the top left corner of the halo, so the block's own cells start at (HALO,
// HALO). In the plain layout, bit i of the word in column c is the cell at x = 32 * c + i, and the
// words are stored by columns. In the interleaved layout it is the cell at x = interleaved_words *
// i + c, and they are stored by rows.

const HALO = 32u;

// The generations of a streaming pass. Such a pass needs that many cells of the halo.
const GENERATIONS = 8u;

struct Block {
    // The size in cells, without the halo.
    width: u32,
    height: u32,
    // The block's own cells are in word columns 1 to `words`. One word column of halo lies on each
    // side.
    words: u32,
    // The words from the start of one word column to the start of the next.
    pitch: u32,
    // These two ranges count cells, not words. The cells outside them lie beyond a dead edge. A
    // range does not include its end.
    open_columns: vec2<i32>,
    open_rows: vec2<i32>,
    // The words of a row in the interleaved layout, with its halo. It is a multiple of 32.
    interleaved_words: u32,
}

fn word_index(block: Block, plane: u32, column: u32, y: u32) -> u32 {
    return (plane * (block.words + 2u) + column) * block.pitch + y;
}

fn interleaved_index(block: Block, plane: u32, column: u32, y: u32) -> u32 {
    return (plane * block.pitch + y) * block.interleaved_words + column;
}

// A word with its lowest `count` bits set. Any count is allowed.
fn low_mask(count: i32) -> u32 {
    return select((1u << u32(max(count, 0))) - 1u, 0xFFFFFFFFu, count >= 32);
}

// The bits of a word that are not beyond a dead edge, if bit i is the cell at `x + spacing * i`.
fn open_bits(block: Block, x: i32, spacing: u32) -> u32 {
    let bits = (block.open_columns - x + i32(spacing - 1u)) / i32(spacing);
    return low_mask(bits.y) & ~low_mask(bits.x);
}

// All ones, unless the row is beyond a dead edge.
fn open_row(block: Block, y: u32) -> u32 {
    return select(0u, 0xFFFFFFFFu, i32(y) >= block.open_rows.x && i32(y) < block.open_rows.y);
}
