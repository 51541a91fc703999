// The source of a halo that is filled from its own block.

fn source_block() -> Block {
    return block;
}

fn read_source(index: u32) -> u32 {
    return atomicLoad(&cells[index]);
}
