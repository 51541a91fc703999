//! Pictures, films and `life stack`.

use std::collections::{BTreeSet, HashMap};
use std::io::Cursor;

use crate::folder::{Folder, GLIDER, GUN, stderr};

/// The width, and the shade of each pixel.
fn shades(folder: &Folder, name: &str) -> (usize, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(folder.bytes(name)))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (
        reader.next_frame(&mut pixels).unwrap().width as usize,
        pixels,
    )
}

#[test]
fn a_picture_reads_back_as_its_board() {
    let folder = Folder::new();
    folder.life("run --soup --seed 1 --size 70x9 -g 3 --scale 1 -o board.png");
    assert_eq!(
        folder.cells("board.png -g 2"),
        folder.cells("--soup --seed 1 --size 70x9 -g 5")
    );
}

#[test]
fn states_and_densities_have_their_own_shades() {
    let folder = Folder::with("gun.rle", GUN);
    folder.write("states.rle", "x=3,y=1,rule=//4:T3,1\nABC!");
    folder.life("convert states.rle states.png --scale 1");
    assert_eq!(shades(&folder, "states.png"), (3, vec![1, 2, 3]));

    folder.life("run gun.rle -g 2^50 -o far.png");
    let (width, pixels) = shades(&folder, "far.png");
    let drawn = Vec::from_iter((0..pixels.len()).filter(|&at| pixels[at] != 0));
    assert!((500..1300).contains(&width) && drawn.len() >= width - 2);
    assert!(
        drawn
            .iter()
            .all(|at| (at % width).abs_diff(at / width) <= 1),
        "the gliders lie on the diagonal"
    );

    for (engine, scale) in ["sparse", "hashlife"]
        .into_iter()
        .flat_map(|engine| [(engine, 4), (engine, 64)])
    {
        folder.life(&format!(
            "run gun.rle -g 9000 --engine {engine} --scale 1/{scale} -o {engine}{scale}.png"
        ));
    }
    for scale in [4, 64] {
        assert_eq!(
            shades(&folder, &format!("sparse{scale}.png")),
            shades(&folder, &format!("hashlife{scale}.png"))
        );
    }
}

#[test]
fn an_animation_has_a_steady_camera_and_every_sample() {
    let folder = Folder::new();
    folder.life(&format!(
        "run {GLIDER} --world infinite -g 9 --every 4 --scale 1 -o g.gif -o g.csv"
    ));
    assert_eq!(
        folder.text("g.csv"),
        "generation,population\n0,5\n4,5\n8,5\n9,5\n"
    );
    let mut decoder = gif::Decoder::new(Cursor::new(folder.bytes("g.gif"))).unwrap();
    let mut noses = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        noses.push(frame.buffer.iter().position(|&shade| shade == 1).unwrap());
    }
    assert_eq!(
        (decoder.width(), decoder.repeat()),
        (7, gif::Repeat::Infinite)
    );
    assert_eq!(noses, [9, 17, 25, 31]);
}

#[test]
fn a_solid_is_closed_and_has_a_unit_for_each_cell() {
    let folder = Folder::new();
    folder.life("run --soup --seed 2 --soup-size 9x9 -g 12 -o s.stl -o s.csv");
    let cells: f32 = folder
        .text("s.csv")
        .lines()
        .skip(1)
        .map(|row| row.split_once(',').unwrap().1.parse::<f32>().unwrap())
        .sum();
    let (mut volume, mut edges) = (0.0, HashMap::<_, i32>::new());
    for record in folder.bytes("s.stl")[84..].chunks(50) {
        let [normal, a, b, c] = [0, 1, 2, 3].map(|n| {
            [0, 1, 2].map(|axis| {
                f32::from_le_bytes(record[12 * n + 4 * axis..][..4].try_into().unwrap()) as i32
            })
        });
        let cross = [0, 1, 2]
            .map(|n| ((n + 1) % 3, (n + 2) % 3))
            .map(|(i, j)| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]));
        assert_eq!(cross, normal);
        volume += (a[2] * normal[2]) as f32 / 2.0;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_default() +=
                if from < to { 1 } else { -1 };
        }
    }
    assert_eq!(
        (volume, BTreeSet::from_iter(edges.into_values())),
        (cells, BTreeSet::from([0]))
    );
}

#[test]
fn stacked_frames_are_the_same_run() {
    let folder = Folder::new();
    folder.life(&format!("convert {GLIDER} ship.pbm --size 6x5"));
    folder.refuses("stack ship.pbm -o x.html", 1, "ship0.pbm is missing");
    folder.shell("$GOL ship.pbm 3 0145678 12");
    for (stack, run) in [("", "-g 12"), ("-g 10 --every 3", "-g 10 --every 3")] {
        folder.life(&format!("stack ship.pbm {stack} -o stacked.stl"));
        folder.life(&format!("run ship.pbm {run} -o run.stl"));
        assert!(folder.bytes("stacked.stl") == folder.bytes("run.stl"));
    }
    folder.refuses("stack ship.pbm -g 13 -o x.html", 1, "ship13.pbm is missing");
    let said = folder.shell("touch -t 200001010000 ship6.pbm; $LIFE stack ship.pbm -o stacked.stl");
    assert!(
        stderr(&said)
            .contains("ship6.pbm is older than frame 0; if an earlier run left it, add -g 5")
    );
    folder.write("ship7.pbm", "P1 1 1 1");
    folder.refuses("stack ship.pbm -o x.html", 1, "--world infinite");
}

#[test]
fn too_much_is_refused_with_what_to_do() {
    let folder = Folder::with("gun.rle", GUN);
    for (options, cause) in [
        ("gun.rle -g 1e6 -o x.gif", "--every"),
        ("gun.rle -g 1e9 -o x.csv", "--every"),
        ("--soup --size 2000x2000 -g 9 -o x.html", "--every"),
        ("gun.rle -g 1e6 -o x.png --scale 1", "--scale"),
    ] {
        folder.refuses(&format!("run {options}"), 1, cause);
    }
    folder.refuses("run gun.rle -g 1 -o x.rle --theme dark", 2, ".png or .gif");
}
