// Counts, bounds and hashes a block's own cells. Each workgroup reports on its share of the words.

const THREADS = 256u;

// The fields of a report, in the order of `Report` in summary.rs.
const POPULATION = 0u;
const LEFT = 1u;
const TOP = 2u;
const RIGHT = 3u;
const BOTTOM = 4u;
const HASH = 5u;
const FIELDS = 7u;

@group(0) @binding(0) var<uniform> block: Block;
@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> reports: array<u32>;

var<workgroup> report: array<atomic<u32>, FIELDS>;

// Two independent hashes of a word and its place.
fn hash(word: u32, index: u32) -> vec2<u32> {
    var mixed = vec2(word) ^ (index * vec2(0x9E3779B9u, 0x7F4A7C15u));
    mixed *= vec2(0x85EBCA6Bu, 0xBF58476Du);
    mixed = (mixed ^ (mixed >> vec2(15u))) * vec2(0xC2B2AE35u, 0x133111EBu);
    return mixed ^ (mixed >> vec2(16u));
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
) {
    if thread < FIELDS {
        atomicStore(&report[thread], select(0u, 0xFFFFFFFFu, thread == LEFT || thread == TOP));
    }
    workgroupBarrier();

    let plane = group.y;
    var population = 0u;
    var low = vec2(0xFFFFFFFFu);
    var high = vec2(0u);
    var hashes = vec2(0u);
    let words = block.words * block.height;
    for (var n = group.x * THREADS + thread; n < words; n += groups.x * THREADS) {
        let column = n / block.height;
        let y = n % block.height;
        let index = word_index(block, plane, 1u + column, HALO + y);
        let word = cells[index] & low_mask(i32(block.width - 32u * column));
        if word != 0u {
            population += countOneBits(word);
            low = min(low, vec2(32u * column + firstTrailingBit(word), y));
            high = max(high, vec2(32u * column + firstLeadingBit(word), y));
            hashes += hash(word, index);
        }
    }

    atomicAdd(&report[POPULATION], population);
    atomicMin(&report[LEFT], low.x);
    atomicMin(&report[TOP], low.y);
    atomicMax(&report[RIGHT], high.x);
    atomicMax(&report[BOTTOM], high.y);
    atomicAdd(&report[HASH], hashes.x);
    atomicAdd(&report[HASH + 1u], hashes.y);
    workgroupBarrier();

    if thread < FIELDS {
        reports[(plane * groups.x + group.x) * FIELDS + thread] = atomicLoad(&report[thread]);
    }
}
