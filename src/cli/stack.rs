//! `life stack`: the 3D view, or any other film, of the frames that `GOL` wrote.

use std::fs::File;
use std::path::PathBuf;

use super::SUCCESS;
use super::args::StackArgs;
use super::failure::{Failure, Result};
use super::interrupt::Interrupt;
use super::outputs::Outputs;
use super::{INTERRUPTED, course, run, tell, warn};
use crate::{Gpu, Universe, UniverseBuilder};

pub(super) fn stack(args: &StackArgs, interrupt: &Interrupt) -> Result<u8> {
    let mut outputs = Outputs::new(&args.results)?;
    outputs.style = outputs.style.hide_rule();
    if args.results.output.is_empty() || args.results.json {
        return Err(Failure::invalid(
            "life stack takes a file to write, as in: life stack ship.pbm -o history.html",
        ));
    }
    let stem = course::stem(&args.base)
        .ok_or_else(|| Failure::invalid("the name must end in .pbm").at(args.base.display()))?;
    let name = |generation: u64| course::frame_name(&stem, generation);
    let most = args
        .generations
        .as_ref()
        .map_or(u64::MAX, |count| count.at_most(u64::MAX));
    let count = (0..=most)
        .take_while(|&generation| name(generation).exists())
        .count() as u64;
    if count == 0 || (args.generations.is_some() && count <= most) {
        let (missing, base) = (name(count), args.base.display());
        return Err(Failure::malformed(format!(
            "{} is missing; GOL writes the frames, as in: GOL {base} 3 0145678 100",
            missing.display()
        )));
    }
    let written = |generation: u64| {
        name(generation)
            .metadata()
            .and_then(|file| file.modified())
            .ok()
    };
    let begun = written(0);
    if let Some(stale) = (1..count).find(|&generation| written(generation) < begun) {
        let frame = name(stale);
        warn(format_args!(
            "{} is older than frame 0; if an earlier run left it, add -g {}",
            frame.display(),
            stale - 1
        ));
    }
    let interval = args
        .results
        .every
        .as_ref()
        .map_or(1, |every| every.at_most(count));
    let samples = Vec::from_iter((0..count - 1).step_by(interval as usize).chain([count - 1]));

    let builder = Universe::builder().gpu(Gpu::disabled());
    let mut universe = read(name(0), &builder)?;
    interrupt.defer();
    outputs.begin(&universe, &(samples.len() as u64).into(), || Ok(None))?;
    for generation in samples {
        let frame = read(name(generation), &builder)?;
        if let (Some(first), Some(size)) =
            (universe.world().finite_size(), frame.world().finite_size())
            && size != first
        {
            return Err(Failure::malformed(format!(
                "{} is {size}, but the first frame is {first}. Frames of differing sizes, as from GOLUnlimited, do not say \
                 where they lie; use: life run {} --world infinite -g {} -o history.html",
                name(generation).display(),
                args.base.display(),
                count - 1,
            )));
        }
        if interrupt.is_pending() {
            return Ok(INTERRUPTED);
        }
        universe = universe.with_pattern(frame.pattern()?, generation.into())?;
        outputs.sample(&universe)?;
    }
    run::save_result(&mut outputs, &universe, interrupt)?;
    tell(format_args!("life: stacked generations 0 to {}", count - 1));
    Ok(SUCCESS)
}

fn read(name: PathBuf, builder: &UniverseBuilder) -> Result<Universe> {
    let open = || -> Result<Universe> { Ok(builder.open(builder.read(File::open(&name)?)?)?) };
    open().map_err(|failure| failure.at(name.display()))
}
