//! What callers are told about GPUs. These types exist in a build without the GPU engine too.

/// A GPU that a driver offers.
#[derive(Clone, Debug)]
pub struct GpuInfo {
    pub(super) name: String,
    pub(super) kind: &'static str,
    pub(super) backend: String,
    pub(super) driver: String,
    pub(super) is_used: bool,
    pub(super) is_automatic: bool,
}

impl GpuInfo {
    /// The name that the driver gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// `discrete`, `integrated`, `virtual`, `other` or `software`.
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// `vulkan`, `metal` or `dx12`.
    pub fn backend(&self) -> &str {
        &self.backend
    }

    /// The driver's name and version.
    pub fn driver(&self) -> &str {
        &self.driver
    }

    /// Whether it is the one that the GPU engine runs on.
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// Whether runs move to it without being asked to.
    pub fn is_automatic(&self) -> bool {
        self.is_automatic
    }
}

/// The speed of one of the GPU engine's shaders on one board.
#[derive(Clone, Debug)]
pub struct DesignTiming {
    pub(super) design: String,
    pub(super) seconds_per_generation: f64,
}

impl DesignTiming {
    /// A short description of the shader, for people to read.
    pub fn design(&self) -> &str {
        &self.design
    }

    /// The time that it takes for one generation.
    pub fn seconds_per_generation(&self) -> f64 {
        self.seconds_per_generation
    }
}
