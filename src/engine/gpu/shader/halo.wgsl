// What the shaders share that fill the part of a block's halo that comes from one source block.
// One file for the layout and one for the kind of source follow this text.

// A rectangle of cells to copy. Where `step` is -1, the source is read backwards along that axis.
struct Rectangle {
    to: vec2<i32>,
    size: vec2<i32>,
    origin: vec2<i32>,
    step: vec2<i32>,
}

// A word can hold both the block's own cells and halo cells. One thread then reads the former while
// another writes the latter, so the words are atomic.
@group(0) @binding(0) var<uniform> block: Block;
@group(0) @binding(1) var<storage, read_write> cells: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read> rectangles: array<Rectangle>;
