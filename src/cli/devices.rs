//! `life devices`: what this machine has to run on.

use std::io::{self, Write};

use serde_json::json;

use super::args::DevicesArgs;
use super::failure::{Failure, Result};
use super::report::labelled;
use super::text::printable;
use super::{benchmark, gpu};
use crate::{GpuInfo, Simd};

pub(super) fn devices(args: &DevicesArgs) -> Result<()> {
    if args.benchmark {
        return benchmark::run();
    }
    let instruction_sets: Vec<String> = Simd::available().map(|simd| simd.to_string()).collect();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let gpus = gpu::handle().devices().map_err(Failure::from);

    let report = if args.json {
        let gpus: Vec<_> = gpus.iter().flatten().map(gpu_as_json).collect();
        let processor = json!({ "simd": instruction_sets[0], "available": instruction_sets, "threads": threads });
        json!({ "processor": processor, "gpus": gpus }).to_string()
    } else {
        let unit = if threads == 1 { "thread" } else { "threads" };
        let mut lines = vec![(
            "processor",
            format!("{}, {threads} {unit}", instruction_sets[0]),
        )];
        match gpus {
            Ok(gpus) => lines.extend(
                gpus.iter()
                    .flat_map(|gpu| [("gpu", describe(gpu)), ("", role(gpu).into())]),
            ),
            Err(reason) => lines.push(("gpu", reason.to_string())),
        }
        labelled(lines)
    };
    Ok(writeln!(io::stdout(), "{report}")?)
}

fn gpu_as_json(gpu: &GpuInfo) -> serde_json::Value {
    json!({
        "name": gpu.name(),
        "type": gpu.kind(),
        "backend": gpu.backend(),
        "driver": gpu.driver(),
        "used": gpu.is_used(),
        "automatic": gpu.is_automatic(),
    })
}

pub(super) fn describe(gpu: &GpuInfo) -> String {
    printable(&format!(
        "{}: {}, {}, {}",
        gpu.name(),
        gpu.kind(),
        gpu.backend(),
        gpu.driver()
    ))
}

fn role(gpu: &GpuInfo) -> &'static str {
    match (gpu.is_used(), gpu.is_automatic()) {
        (true, true) => "long runs on large boards move to it by themselves",
        (true, false) => "used only with --engine gpu, because the processor is faster",
        (false, _) => "not used",
    }
}
