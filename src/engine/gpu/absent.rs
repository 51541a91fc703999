//! What stands in for the GPU engine in a build without the `gpu` feature.

use std::sync::Arc;

use super::{DesignTiming, Engine, GpuInfo, Resources};
use crate::base::error::{Error, Result};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::Board;

/// Access to the machine's GPU. This build has no GPU engine, so it never finds one.
#[derive(Clone, Debug, Default)]
pub struct Gpu(());

impl Gpu {
    /// A handle that has not touched a driver yet.
    pub fn new() -> Self {
        Self(())
    }

    /// A handle that never touches a driver.
    pub fn disabled() -> Self {
        Self(())
    }

    /// The machine's GPUs. In this build it always fails.
    pub fn devices(&self) -> Result<Vec<GpuInfo>, Error> {
        Err(not_built())
    }

    /// The warning that a run has left a failed GPU for the processor.
    pub fn take_warning(&self) -> Option<String> {
        None
    }

    /// Whether a driver has been loaded.
    pub fn was_used(&self) -> bool {
        false
    }

    pub(crate) fn open_in_background(&self) {}

    pub(super) fn could_pay(&self, _: Board) -> bool {
        false
    }
}

pub(crate) fn time_designs(_: &Rule, _: Arc<Bitmap>, _: &Resources) -> Result<Vec<DesignTiming>> {
    Err(not_built())
}

pub(super) fn start(_: Pattern, _: Rule, _: Board, _: &Resources) -> Result<Box<dyn Engine>> {
    Err(not_built())
}

fn not_built() -> Error {
    Error::device("this build has no GPU engine; build it again with the gpu feature")
}
