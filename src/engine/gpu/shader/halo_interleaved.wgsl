// Fills the inner GENERATIONS cells of an interleaved block's halo. Neighbouring cells lie in
// different words, so a thread fills one cell.

// The place of a cell. The cells at the sides come first, row by row, and then the whole rows above
// and below the block.
fn halo_cell(number: u32) -> vec2<u32> {
    let at_sides = 2u * GENERATIONS * block.height;
    if number < at_sides {
        let across = number % (2u * GENERATIONS);
        let x = HALO - GENERATIONS + select(across + block.width, across, across < GENERATIONS);
        return vec2(x, HALO + number / (2u * GENERATIONS));
    }
    let full_width = block.width + 2u * GENERATIONS;
    let down = (number - at_sides) / full_width;
    let y = HALO - GENERATIONS + select(down + block.height, down, down < GENERATIONS);
    return vec2(HALO - GENERATIONS + (number - at_sides) % full_width, y);
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= 2u * GENERATIONS * (block.height + block.width + 2u * GENERATIONS) {
        return;
    }
    let plane = id.y;
    let place = halo_cell(id.x);
    for (var i = 0u; i < arrayLength(&rectangles); i++) {
        let rectangle = rectangles[i];
        let offset = vec2<i32>(place) - rectangle.to;
        if any(offset < vec2(0)) || any(offset >= rectangle.size) {
            continue;
        }
        let source = vec2<u32>(rectangle.origin + rectangle.step * offset);
        let source_words = source_block().interleaved_words;
        let source_column = source.x % source_words;
        let source_index = interleaved_index(source_block(), plane, source_column, source.y);
        let word = read_source(source_index);

        let index = interleaved_index(block, plane, place.x % block.interleaved_words, place.y);
        let bit = 1u << (place.x / block.interleaved_words);
        if ((word >> (source.x / source_words)) & 1u) != 0u {
            atomicOr(&cells[index], bit);
        } else {
            atomicAnd(&cells[index], ~bit);
        }
        return;
    }
}
