//! Real `mpirun` runs beside a single process: `cargo test --features mpi --test cluster`.
#![cfg(feature = "mpi")]

#[allow(dead_code)]
#[path = "programs/folder.rs"]
mod folder;

use std::process::Output;

use folder::{Folder, GUN, stderr};
use serde_json::Value;

const MPIRUN: &str =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 timeout 100 mpirun --oversubscribe";

fn shared(folder: &Folder, ranks: usize, line: &str) -> Output {
    folder.shell(&format!("{MPIRUN} -n {ranks} $LIFE run --mpi {line}"))
}

#[test]
fn any_ranks_give_the_bytes_and_report_of_one_process() {
    let folder = Folder::with("gun.rle", GUN);
    folder.life("run --soup --seed 1 --size 333x257 --world klein -g 7 -o board.pbm");
    for ranks in [1, 2, 3, 5] {
        for line in [
            "board.pbm -g 100",
            "board.pbm --size 400x700 --world mirror -r B2/S34H -g 20",
            "--soup=0.3 --seed 2 --size 2100x1031 --world flat -r B03/S23 -g 70 --threads 2",
            "--soup --seed 3 --soup-size 9x3 --size 70x5 --world cylinder -g 9 --format pbm-plain",
            "gun.rle --size 64x41 -g 500",
        ] {
            let output = shared(&folder, ranks, &format!("{line} -o shared.pbm --json"));
            assert!(
                output.status.success(),
                "{ranks} ranks, {line}: {}",
                stderr(&output)
            );
            let mut reports = [
                serde_json::from_slice::<Value>(&output.stdout).unwrap(),
                folder.report(&format!("{line} -o alone.pbm")),
            ];
            reports
                .iter_mut()
                .for_each(|report| report["seconds"] = 0.into());
            assert!(
                folder.bytes("shared.pbm") == folder.bytes("alone.pbm") && reports[0] == reports[1],
                "{ranks} ranks, {line}"
            );
        }
    }
}

#[test]
fn a_killed_rank_leaves_checkpoints_that_any_ranks_go_on_from() {
    let (folder, soup) = (Folder::new(), "--soup --seed 1 --size 3000x3000");
    let line = format!("$LIFE run --mpi {soup} -g 1e5 --every 20 -o 'at{{gen:6}}.pbm'");
    let killer = "until [ -e at000060.pbm ]; do sleep 0.01; done; kill -KILL $$";
    folder.write("doomed", format!("({killer}) &\nexec {line}"));
    assert!(
        !folder
            .shell(&format!("{MPIRUN} -n 2 {line} : -n 1 sh doomed"))
            .status
            .success()
    );
    let last = folder
        .names()
        .into_iter()
        .rfind(|name| name.starts_with("at"))
        .unwrap();
    let end = last[2..8].parse::<u64>().unwrap() + 30;
    assert!(
        shared(&folder, 2, &format!("{last} --to {end} -o shared.pbm"))
            .status
            .success()
    );
    folder.life(&format!("run {soup} -g {end} -o alone.pbm"));
    assert!(folder.bytes("shared.pbm") == folder.bytes("alone.pbm"));
}

#[test]
fn an_error_in_any_rank_ends_all_with_one_message() {
    let folder = Folder::with("out.pbm", "old");
    folder.write("cut.pbm", [&b"P4 8 30\n"[..], &[0; 25]].concat());
    // Only the last rank's rows are beyond this limit on a file's size, which is as good as a full disk.
    folder.write("cramped", "ulimit -f 16000\nexec \"$LIFE\" \"$@\"");
    let large = "run --mpi --soup --seed 1 --size 16000x9000 -g 1 -o out.pbm";
    for (output, cause) in [
        (
            shared(&folder, 3, "cut.pbm -g 1 -o out.pbm"),
            "cut off in row 26",
        ),
        (
            shared(&folder, 3, "--soup --size 9x2 -g 1 -o out.pbm"),
            "3 ranks are more than",
        ),
        (
            shared(&folder, 2, "glider -g 1"),
            "not B3/S23 in the infinite world",
        ),
        (shared(&folder, 2, "--soup -g 1 -o out.rle"), "a .pbm file"),
        (
            folder.shell(&format!(
                "{MPIRUN} -n 1 $LIFE {large} : -n 1 sh cramped {large}"
            )),
            "cannot write out.pbm",
        ),
    ] {
        assert!(
            matches!(output.status.code(), Some(1 | 2))
                && stderr(&output).matches(cause).count() == 1,
            "{}",
            stderr(&output)
        );
        assert_eq!(
            (folder.text("out.pbm"), folder.names().len()),
            ("old".into(), 3)
        );
    }
}
