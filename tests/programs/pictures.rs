//! Tests of pictures, animations, STL models and `life stack`.

use std::collections::{BTreeSet, HashMap};
use std::io::Cursor;

use crate::folder::{Folder, GLIDER, GUN, stderr};

/// A decoded PNG file.
#[derive(Debug, PartialEq)]
struct Image {
    width: usize,
    /// The palette index of each pixel, in reading order. The background is 0.
    pixels: Vec<u8>,
}

fn read_png(folder: &Folder, name: &str) -> Image {
    let decoder = png::Decoder::new(Cursor::new(folder.bytes(name)));
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    Image { width, pixels }
}

#[test]
fn a_picture_reads_back_as_its_board() {
    let folder = Folder::new();
    folder.life("run --soup --seed 1 --size 70x9 -g 3 --scale 1 -o board.png");
    let resumed = folder.cells("board.png -g 2");
    let direct = folder.cells("--soup --seed 1 --size 70x9 -g 5");
    assert_eq!(resumed, direct);
}

#[test]
fn each_state_has_its_own_shade() {
    let folder = Folder::with("states.rle", "x=3,y=1,rule=//4:T3,1\nABC!");
    folder.life("convert states.rle states.png --scale 1");
    let image = read_png(&folder, "states.png");
    assert_eq!(image.width, 3);
    assert_eq!(image.pixels, [1, 2, 3]);
}

#[test]
fn a_huge_pattern_is_scaled_down_and_its_sparse_cells_stay_visible() {
    let folder = Folder::with("gun.rle", GUN);
    folder.life("run gun.rle -g 2^50 -o far.png");
    let Image { width, pixels } = read_png(&folder, "far.png");
    assert!((500..1300).contains(&width));

    let drawn: Vec<usize> = (0..pixels.len())
        .filter(|&index| pixels[index] != 0)
        .collect();
    assert!(drawn.len() >= width - 2);
    for index in drawn {
        let x = index % width;
        let y = index / width;
        assert!(x.abs_diff(y) <= 1, "the gliders lie on the diagonal");
    }
}

#[test]
fn both_engines_of_the_plane_draw_the_same_scaled_down_picture() {
    let folder = Folder::with("gun.rle", GUN);
    for scale in ["1/4", "1/64"] {
        let run = format!("run gun.rle -g 9000 --scale {scale}");
        folder.life(&format!("{run} --engine sparse -o sparse.png"));
        folder.life(&format!("{run} --engine hashlife -o hashlife.png"));
        let sparse = read_png(&folder, "sparse.png");
        let hashlife = read_png(&folder, "hashlife.png");
        assert_eq!(sparse, hashlife, "{scale}");
    }
}

#[test]
fn an_animation_has_a_steady_camera_and_every_sample() {
    let folder = Folder::new();
    let options = "--world infinite -g 9 --every 4 --scale 1 -o g.gif -o g.csv";
    folder.life(&format!("run {GLIDER} {options}"));
    let table = folder.text("g.csv");
    assert_eq!(table, "generation,population\n0,5\n4,5\n8,5\n9,5\n");

    let mut decoder = gif::Decoder::new(Cursor::new(folder.bytes("g.gif"))).unwrap();
    let mut first_live_pixels = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let index = frame.buffer.iter().position(|&shade| shade == 1).unwrap();
        first_live_pixels.push(index);
    }
    assert_eq!(decoder.width(), 7);
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    // In four generations the glider moves one row down and one column right, which is 8 pixels.
    assert_eq!(first_live_pixels, [9, 17, 25, 31]);
}

/// The x, y and z of a vertex or a direction. In our models they are whole numbers.
type Vector = [i32; 3];

struct Triangle {
    normal: Vector,
    vertices: [Vector; 3],
}

/// Reads a vector from three little-endian floats.
fn read_vector(bytes: &[u8]) -> Vector {
    std::array::from_fn(|axis| {
        let float_bytes = bytes[4 * axis..][..4].try_into().unwrap();
        f32::from_le_bytes(float_bytes) as i32
    })
}

/// Reads the triangles of a binary STL file.
fn read_stl(file: &[u8]) -> Vec<Triangle> {
    const HEADER_BYTES: usize = 84;
    const TRIANGLE_BYTES: usize = 50;
    const VECTOR_BYTES: usize = 12;
    let mut triangles = Vec::new();
    for record in file[HEADER_BYTES..].chunks(TRIANGLE_BYTES) {
        let vector = |index: usize| read_vector(&record[index * VECTOR_BYTES..]);
        triangles.push(Triangle {
            normal: vector(0),
            vertices: [vector(1), vector(2), vector(3)],
        });
    }
    triangles
}

fn difference(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn cross_product(a: Vector, b: Vector) -> Vector {
    [
        a[1] * b[2] - a[2] * b[1],
        a[2] * b[0] - a[0] * b[2],
        a[0] * b[1] - a[1] * b[0],
    ]
}

/// Checks that a surface has no holes: each edge is used equally often in both directions.
fn assert_closed(triangles: &[Triangle]) {
    let mut balances = HashMap::<(Vector, Vector), i32>::new();
    for triangle in triangles {
        let [a, b, c] = triangle.vertices;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let edge = (from.min(to), from.max(to));
            let direction = if from < to { 1 } else { -1 };
            *balances.entry(edge).or_default() += direction;
        }
    }
    let distinct_balances: BTreeSet<i32> = balances.into_values().collect();
    assert_eq!(distinct_balances, BTreeSet::from([0]));
}

/// Adds up the populations in a CSV file of generations and populations.
fn total_population(csv: &str) -> i32 {
    let mut total = 0;
    for row in csv.lines().skip(1) {
        let (_generation, population) = row.split_once(',').unwrap();
        total += population.parse::<i32>().unwrap();
    }
    total
}

#[test]
fn an_stl_model_is_closed_and_has_a_unit_of_volume_for_each_cell() {
    let folder = Folder::new();
    folder.life("run --soup --seed 2 --soup-size 9x9 -g 12 -o s.stl -o s.csv");
    let triangles = read_stl(&folder.bytes("s.stl"));
    assert_closed(&triangles);

    // Each triangle is half of a unit square. One that faces up adds the column below it to the
    // volume, and one that faces down takes its column away.
    let mut twice_the_volume = 0;
    for Triangle { normal, vertices } in triangles {
        let [a, b, c] = vertices;
        assert_eq!(cross_product(difference(b, a), difference(c, a)), normal);
        twice_the_volume += a[2] * normal[2];
    }
    let cell_count = total_population(&folder.text("s.csv"));
    assert_eq!(twice_the_volume, 2 * cell_count);
}

/// Returns a folder with a glider in `ship.pbm`.
fn folder_with_ship() -> Folder {
    let folder = Folder::new();
    folder.life(&format!("convert {GLIDER} ship.pbm --size 6x5"));
    folder
}

/// Returns a folder that also has the frames `ship0.pbm` to `ship12.pbm`, written by `GOL`.
fn folder_with_frames() -> Folder {
    let folder = folder_with_ship();
    folder.shell("$GOL ship.pbm 3 0145678 12");
    folder
}

#[test]
fn stacked_frames_give_the_same_model_as_a_run() {
    let folder = folder_with_frames();
    for (stack_options, run_options) in [("", "-g 12"), ("-g 10 --every 3", "-g 10 --every 3")] {
        folder.life(&format!("stack ship.pbm {stack_options} -o stacked.stl"));
        folder.life(&format!("run ship.pbm {run_options} -o run.stl"));
        folder.assert_same_bytes("stacked.stl", "run.stl", run_options);
    }
}

#[test]
fn stack_names_a_missing_frame() {
    folder_with_ship().refuses("stack ship.pbm -o x.html", 1, "ship0.pbm is missing");
    folder_with_frames().refuses("stack ship.pbm -g 13 -o x.html", 1, "ship13.pbm is missing");
}

#[test]
fn stack_warns_of_a_frame_from_an_earlier_run() {
    let folder = folder_with_frames();
    folder.shell("touch -t 200001010000 ship6.pbm");
    let message = stderr(&folder.shell("$LIFE stack ship.pbm -o stacked.stl"));
    let warning = "ship6.pbm is older than frame 0; if an earlier run left it, add -g 5";
    assert!(message.contains(warning), "{message}");
}

#[test]
fn stack_refuses_frames_of_different_sizes() {
    let folder = folder_with_frames();
    folder.write("ship7.pbm", "P1 1 1 1");
    folder.refuses("stack ship.pbm -o x.html", 1, "--world infinite");
}

#[test]
fn too_large_an_output_is_refused_with_the_option_that_helps() {
    let folder = Folder::with("gun.rle", GUN);
    folder.refuses("run gun.rle -g 1e6 -o x.gif", 1, "--every");
    folder.refuses("run gun.rle -g 1e9 -o x.csv", 1, "--every");
    folder.refuses("run --soup --size 2000x2000 -g 9 -o x.html", 1, "--every");
    folder.refuses("run gun.rle -g 1e6 -o x.png --scale 1", 1, "--scale");
}

#[test]
fn a_theme_without_a_picture_is_refused() {
    let folder = Folder::with("gun.rle", GUN);
    folder.refuses("run gun.rle -g 1 -o x.rle --theme dark", 2, ".png or .gif");
}
