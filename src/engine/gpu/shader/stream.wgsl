// Advances an interleaved block by exactly GENERATIONS generations.
//
// A team of threads stands side by side on WORDS words each, and streams down a band of ROWS rows.
// stream.rs puts the constants WORDS, ROWS, THREADS and MARGIN and an entry point that forms the
// teams before this text, and straight-line code in place of the two lines that start with `#`.

@group(0) @binding(0) var<uniform> block: Block;
@group(0) @binding(1) var<storage, read> before: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> after: array<vec4<u32>>;

// `lane` is the thread's place in its team of `lanes`, which is number `team` of `teams`.
fn stream(lane: u32, lanes: u32, team: u32, teams: u32) {
    // The cells of the MARGIN threads at each end of a team go wrong, so the teams' strips overlap.
    let kept_lanes = lanes - 2u * MARGIN;
    let lanes_across = block.interleaved_words / WORDS;
    let strips = (lanes_across + kept_lanes - 1u) / kept_lanes;
    let bands = (block.height + ROWS - 1u) / ROWS;
    let row_step = block.interleaved_words / 4u;
    let plane_step = interleaved_index(block, 1u, 0u, 0u) / 4u;

    // The driver chooses the size of a subgroup, so the number of teams need not match the work.
    for (var job = team; job < strips * bands; job += teams) {
        let place = i32(job % strips * kept_lanes + lane) - i32(MARGIN);
        let first_word = place * i32(WORDS);
        // The words beyond one end of a row are those at the other end, moved by one bit.
        let left_shift = u32(place < 0);
        let right_shift = u32(place >= i32(lanes_across));
        let column = u32(place + i32(lanes_across)) % lanes_across * WORDS;
        let is_kept = lane >= MARGIN && lane < lanes - MARGIN && right_shift == 0u;

        let band_top = job / strips * ROWS;
        let band_rows = min(ROWS, block.height - band_top);
        let first_row = HALO + band_top - GENERATIONS;
        var address = interleaved_index(block, 0u, column, first_row) / 4u;
        #start

        // Each round feeds in three rows, after which every value is back in its own register.
        for (var fed = 0u; fed < band_rows + 2u * GENERATIONS; fed += 3u) {
            #round
            address += 3u * row_step;
        }
    }
}
