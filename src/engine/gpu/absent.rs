//! What stands in for the GPU engine in a build without the `gpu` feature.

use std::sync::Arc;

use super::{DesignTiming, Engine, GpuInfo, Tuning};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::Board;

#[derive(Clone, Default)]
pub(crate) struct Gpu(());

impl Gpu {
    pub(crate) fn disabled(_reason: &'static str) -> Self {
        Self(())
    }

    pub(crate) fn take_warning(&self) -> Option<String> {
        None
    }

    pub(crate) fn was_used(&self) -> bool {
        false
    }

    pub(crate) fn open_in_background(&self) {}

    pub(super) fn could_pay(&self, _: Board) -> bool {
        false
    }
}

pub(crate) fn list_gpus(_: &Gpu) -> Result<Vec<GpuInfo>> {
    Err(not_built())
}

pub(crate) fn time_designs(_: &Gpu, _: &Rule, _: Arc<Bitmap>, _: Budget) -> Result<Vec<DesignTiming>> {
    Err(not_built())
}

pub(super) fn start(_: Pattern, _: Rule, _: Board, _: Tuning, _: &Gpu) -> Result<Box<dyn Engine>> {
    Err(not_built())
}

fn not_built() -> Error {
    Error::device("this build has no GPU engine; build it again with the gpu feature")
}
