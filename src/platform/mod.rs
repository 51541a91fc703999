//! Everything that differs between systems.

pub(crate) mod clock;
#[cfg(target_arch = "x86_64")]
pub(crate) mod executable;
pub(crate) mod files;
mod free_memory;
#[cfg(feature = "gpu")]
mod graphics;
pub(crate) mod pages;
mod pool;
mod stride;
pub(crate) mod threads;

pub(crate) use free_memory::free_memory;
#[cfg(feature = "gpu")]
pub(crate) use graphics::may_have_gpu;
pub(crate) use stride::stride_work;
