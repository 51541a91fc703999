// Fills a plain block's halo. A thread fills one word.

// The source's 32 cells from `x` on.
fn source_window(plane: u32, x: u32, y: u32) -> u32 {
    let low = read_source(word_index(source_block(), plane, x / 32u, y));
    let high = read_source(word_index(source_block(), plane, x / 32u + 1u, y));
    let shift = x % 32u;
    return (low >> shift) | ((high << 1u) << (31u - shift));
}

// The column and row of a word. The left column and the two right ones come first, whole. Then
// come the top and bottom rows of the columns between them.
fn halo_word(number: u32) -> vec2<u32> {
    let full_height = block.height + 2u * HALO;
    if number < 3u * full_height {
        let side = number / full_height;
        return vec2(select(block.words + side - 1u, 0u, side == 0u), number % full_height);
    }
    let rest = number - 3u * full_height;
    let row = rest % (2u * HALO);
    return vec2(1u + rest / (2u * HALO), select(row + block.height, row, row < HALO));
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= 3u * (block.height + 2u * HALO) + (block.words - 1u) * 2u * HALO {
        return;
    }
    let plane = id.y;
    let place = halo_word(id.x);
    let left = i32(32u * place.x);

    var copied = 0u;
    var copied_mask = 0u;
    for (var i = 0u; i < arrayLength(&rectangles); i++) {
        let rectangle = rectangles[i];
        let down = i32(place.y) - rectangle.to.y;
        let first_bit = max(rectangle.to.x - left, 0);
        let mask = low_mask(rectangle.to.x + rectangle.size.x - left) & ~low_mask(first_bit);
        if down < 0 || down >= rectangle.size.y || mask == 0u {
            continue;
        }
        let across = left + first_bit - rectangle.to.x;
        let source = vec2<u32>(rectangle.origin + rectangle.step * vec2(across, down));
        var bits: u32;
        if rectangle.step.x > 0 {
            bits = source_window(plane, source.x, source.y);
        } else {
            bits = reverseBits(source_window(plane, source.x - 31u, source.y));
        }
        copied |= (bits << u32(first_bit)) & mask;
        copied_mask |= mask;
    }

    if copied_mask != 0u {
        let index = word_index(block, plane, place.x, place.y);
        atomicStore(&cells[index], (atomicLoad(&cells[index]) & ~copied_mask) | copied);
    }
}
