//! Finding and opening a device, and the few things that the engine asks of it.

use std::sync::{Arc, Mutex, OnceLock, mpsc};

use wgpu::{BindGroup, Buffer, BufferUsages, CommandEncoder, ComputePipeline, DeviceType};

use super::program::Program;
use super::shader;
use crate::base::error::{Error, Result};
use crate::engine::GpuInfo;

const NVIDIA: u32 = 0x10DE;

/// A desktop resets a GPU that spends about two seconds on one dispatch. These limits on a block
/// keep a pass well below that, even on a slow device of each kind.
const MAX_DISCRETE_BLOCK_BYTES: u64 = 1 << 30;
const MAX_OTHER_BLOCK_BYTES: u64 = 1 << 26;

const NO_DEVICE: &str = if cfg!(target_os = "linux") {
    "no GPU was found; install the Vulkan loader (libvulkan1) and your GPU's Vulkan driver: \
     NVIDIA's own, or mesa-vulkan-drivers for AMD, Intel and software"
} else {
    "no GPU was found; install a graphics driver that has Vulkan, Metal or DirectX 12"
};

/// Every adapter that a driver offers, the most promising first.
fn adapters() -> Vec<wgpu::Adapter> {
    let backends = wgpu::Instance::enabled_backend_features();
    if backends.is_empty() {
        return Vec::new();
    }
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // A debug build would otherwise load the driver's validation layers.
    descriptor.flags = wgpu::InstanceFlags::empty();
    let mut adapters =
        pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    adapters.sort_by_key(|adapter| rank_and_name(adapter.get_info().device_type).0);
    adapters
}

fn rank_and_name(kind: DeviceType) -> (u8, &'static str) {
    match kind {
        DeviceType::DiscreteGpu => (0, "discrete"),
        DeviceType::IntegratedGpu => (1, "integrated"),
        DeviceType::VirtualGpu => (2, "virtual"),
        DeviceType::Other => (3, "other"),
        DeviceType::Cpu => (4, "software"),
    }
}

/// The GPUs of this machine. If there is none, the error says what to install.
pub(super) fn list_gpus() -> Result<Vec<GpuInfo>> {
    let describe = |(index, adapter): (usize, &wgpu::Adapter)| {
        let info = adapter.get_info();
        GpuInfo {
            name: info.name,
            kind: rank_and_name(info.device_type).1,
            backend: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info)
                .trim()
                .into(),
            is_used: index == 0,
            is_automatic: index == 0 && info.device_type != DeviceType::Cpu,
        }
    };
    let gpus: Vec<_> = adapters().iter().enumerate().map(describe).collect();
    if gpus.is_empty() {
        Err(Error::device(NO_DEVICE))
    } else {
        Ok(gpus)
    }
}

/// The first thing that went wrong with a device. Nothing that it computes afterwards is trusted.
#[derive(Clone, Default)]
pub(super) struct Failure(Arc<OnceLock<String>>);

impl Failure {
    pub(super) fn record(&self, cause: impl Into<String>) {
        self.0.get_or_init(|| cause.into());
    }

    pub(super) fn record_error(&self, error: wgpu::Error) {
        match error {
            wgpu::Error::OutOfMemory { .. } => self.record("the GPU ran out of memory"),
            other => {
                let description = other.to_string();
                let one_line = description.split_whitespace().collect::<Vec<_>>().join(" ");
                self.record(format!("the GPU failed: {one_line}"));
            }
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.0
            .get()
            .map_or(Ok(()), |cause| Err(Error::device(cause)))
    }
}

/// The shaders that are the same for every rule.
pub(super) struct FixedPipelines {
    /// They fill a halo from its own block, and from another.
    pub(super) halo: [ComputePipeline; 2],
    pub(super) transfer: ComputePipeline,
    pub(super) summary: ComputePipeline,
}

/// The fixed shaders that only the interleaved layout needs.
pub(super) struct InterleavedPipelines {
    pub(super) halo: [ComputePipeline; 2],
    pub(super) to_interleaved: ComputePipeline,
    pub(super) to_plain: ComputePipeline,
}

pub(super) struct Device {
    pub(super) raw: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) kind: DeviceType,
    /// Whether it is known to do a gate of three inputs in one instruction.
    pub(super) has_ternary_logic: bool,
    /// The least and the greatest size of a subgroup, if shaders can use subgroups.
    pub(super) subgroup_sizes: Option<[usize; 2]>,
    pub(super) max_block_bytes: u64,
    pub(super) failure: Failure,
    fixed_pipelines: OnceLock<FixedPipelines>,
    interleaved_pipelines: OnceLock<InterleavedPipelines>,
    /// The stepping shaders that have been compiled and checked, the oldest first.
    pub(super) programs: Mutex<Vec<Arc<Program>>>,
    /// Makes every stepping shader wrong, as a faulty driver might.
    #[cfg(test)]
    pub(super) miscompiles: bool,
}

/// Why a device could not be opened.
#[derive(Clone, Debug)]
pub(super) enum OpenError {
    NoDevice,
    Refused(String),
}

impl From<OpenError> for Error {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::NoDevice => Self::device(NO_DEVICE),
            OpenError::Refused(cause) => {
                Self::device(format!("the GPU could not be opened: {cause}"))
            }
        }
    }
}

impl Device {
    /// Opens the most promising device.
    pub(super) fn open(allows_software: bool) -> Result<Self, OpenError> {
        let is_allowed = |adapter: &wgpu::Adapter| {
            allows_software || adapter.get_info().device_type != DeviceType::Cpu
        };
        let adapter = adapters()
            .into_iter()
            .find(is_allowed)
            .ok_or(OpenError::NoDevice)?;
        let limits = adapter.limits();
        let subgroups = adapter.features() & wgpu::Features::SUBGROUP;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limits.clone(),
            required_features: subgroups,
            ..Default::default()
        };
        let (raw, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| OpenError::Refused(error.to_string()))?;

        let failure = Failure::default();
        let on_error = failure.clone();
        raw.on_uncaptured_error(Arc::new(move |error| on_error.record_error(error)));
        let on_loss = failure.clone();
        raw.set_device_lost_callback(move |_, _| on_loss.record("the GPU was lost"));

        let info = adapter.get_info();
        let is_discrete = info.device_type == DeviceType::DiscreteGpu;
        let max_block_bytes = if is_discrete {
            MAX_DISCRETE_BLOCK_BYTES
        } else {
            MAX_OTHER_BLOCK_BYTES
        };
        let subgroup_sizes =
            [info.subgroup_min_size, info.subgroup_max_size].map(|size| size as usize);
        Ok(Self {
            raw,
            queue,
            kind: info.device_type,
            has_ternary_logic: info.vendor == NVIDIA,
            subgroup_sizes: (!subgroups.is_empty()).then_some(subgroup_sizes),
            max_block_bytes: max_block_bytes
                .min(limits.max_storage_buffer_binding_size)
                .min(limits.max_buffer_size),
            failure,
            fixed_pipelines: OnceLock::new(),
            interleaved_pipelines: OnceLock::new(),
            programs: Mutex::default(),
            #[cfg(test)]
            miscompiles: false,
        })
    }

    /// Compiles a shader whose entry point is `main`. Its workgroup memory starts with any content.
    pub(super) fn compile(&self, source: &str) -> ComputePipeline {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = self.raw.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source,
        });
        self.raw
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &module,
                entry_point: Some("main"),
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
    }

    /// They are compiled on first use, which lets another thread do that while a stepping shader is
    /// being compiled.
    pub(super) fn fixed_pipelines(&self) -> &FixedPipelines {
        self.fixed_pipelines.get_or_init(|| FixedPipelines {
            halo: shader::PLAIN_HALO.map(|source| self.compile(source)),
            transfer: self.compile(shader::TRANSFER),
            summary: self.compile(shader::SUMMARY),
        })
    }

    pub(super) fn interleaved_pipelines(&self) -> &InterleavedPipelines {
        self.interleaved_pipelines
            .get_or_init(|| InterleavedPipelines {
                halo: shader::INTERLEAVED_HALO.map(|source| self.compile(source)),
                to_interleaved: self.compile(&shader::transpose_source(true)),
                to_plain: self.compile(&shader::transpose_source(false)),
            })
    }

    pub(super) fn buffer(&self, size: u64, usage: BufferUsages) -> Result<Buffer> {
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        };
        let buffer = self.raw.create_buffer(&descriptor);
        self.failure.check()?;
        Ok(buffer)
    }

    /// A buffer that holds `content` from the next submission on.
    pub(super) fn filled_buffer(&self, content: &[u8], usage: BufferUsages) -> Result<Buffer> {
        let buffer = self.buffer(content.len() as u64, usage | BufferUsages::COPY_DST)?;
        self.queue.write_buffer(&buffer, 0, content);
        Ok(buffer)
    }

    /// Binds the buffers to a shader in the order of its bindings.
    pub(super) fn dispatch(
        &self,
        pipeline: &ComputePipeline,
        buffers: &[&Buffer],
        workgroups: [usize; 2],
    ) -> Dispatch {
        let entry = |(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: Buffer::as_entire_binding(buffer),
        };
        let entries: Vec<_> = (0..).zip(buffers.iter().copied()).map(entry).collect();
        let layout = pipeline.get_bind_group_layout(0);
        let descriptor = wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        };
        Dispatch {
            pipeline: pipeline.clone(),
            bindings: self.raw.create_bind_group(&descriptor),
            workgroups,
        }
    }

    /// Commands that run the dispatches one after another.
    pub(super) fn encode<'a>(
        &self,
        dispatches: impl IntoIterator<Item = &'a Dispatch>,
    ) -> CommandEncoder {
        let mut encoder = self.raw.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Dispatch {
            pipeline,
            bindings,
            workgroups: [across, down],
        } in dispatches
        {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(*across as u32, *down as u32, 1);
        }
        drop(pass);
        encoder
    }

    pub(super) fn submit(&self, encoder: CommandEncoder) {
        self.queue.submit([encoder.finish()]);
    }

    /// Waits for all submitted work, and fails if anything has gone wrong so far.
    pub(super) fn wait(&self) -> Result<()> {
        // `wgpu::Device::poll` panics when the device is lost. The layer beneath it returns that as
        // an error.
        let core = self
            .raw
            .as_core()
            .expect("every native backend has a core device");
        if let Err(error) = core.poll(wgpu::wgt::PollType::Wait {
            submission_index: None,
            timeout: None,
        }) {
            self.failure.record(format!("the GPU was lost: {error}"));
        }
        self.failure.check()
    }

    /// Waits for all submitted work, and passes the content of a buffer that can be mapped to
    /// `read`.
    pub(super) fn read<T>(&self, buffer: &Buffer, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
            _ = sender.send(outcome)
        });
        self.wait()?;
        // Another thread's wait may be the one that runs the callback, so this blocks until it has
        // run.
        let is_mapped = matches!(receiver.recv(), Ok(Ok(())));
        let Some(view) = is_mapped
            .then(|| buffer.get_mapped_range(..).ok())
            .flatten()
        else {
            return Err(self.fail("the GPU's memory could not be read"));
        };
        let value = read(&view);
        drop(view);
        buffer.unmap();
        Ok(value)
    }

    /// Stops all further use of the device, and returns the first cause of that.
    pub(super) fn fail(&self, cause: &str) -> Error {
        self.failure.record(cause);
        self.failure
            .check()
            .expect_err("a failure has just been recorded")
    }
}

/// A shader with its buffers, ready to be run any number of times.
pub(super) struct Dispatch {
    pipeline: ComputePipeline,
    bindings: BindGroup,
    workgroups: [usize; 2],
}
