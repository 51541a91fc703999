// Changes a block from the plain layout to the interleaved one, or back.
//
// Some 32 neighbouring words of an interleaved row hold the same cells as 32 evenly spaced words of
// the plain row, with words and bits exchanged. A thread exchanges one such square, in
// straight-line code that interleave.rs puts in place of the line that starts with `#`.

@group(0) @binding(0) var<uniform> block: Block;
@group(0) @binding(1) var<storage, read> before: array<u32>;
@group(0) @binding(2) var<storage, read_write> after: array<u32>;

// In each of these, `square` is the square's place along its row, the row, and the plane.

fn plain_column(square: vec3<u32>, word: u32) -> u32 {
    return word * (block.interleaved_words / 32u) + square.x;
}

fn load(square: vec3<u32>, word: u32) -> u32 {
    if !TO_INTERLEAVED {
        return before[interleaved_index(block, square.z, 32u * square.x + word, square.y)];
    }
    // An interleaved row is longer than a plain one. The cells at its end matter to nothing.
    let column = min(plain_column(square, word), block.words + 1u);
    return before[word_index(block, square.z, column, square.y)];
}

fn store(square: vec3<u32>, word: u32, value: u32) {
    if TO_INTERLEAVED {
        after[interleaved_index(block, square.z, 32u * square.x + word, square.y)] = value;
    } else if plain_column(square, word) < block.words + 2u {
        after[word_index(block, square.z, plain_column(square, word), square.y)] = value;
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= block.height {
        return;
    }
    let squares_across = block.interleaved_words / 32u;
    let square = vec3(id.y % squares_across, HALO + id.x, id.y / squares_across);
    #transpose
}
