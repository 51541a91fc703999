//! Pictures, films and the 3D page. This module needs the `render` feature.
//!
//! ```
//! use lifewarp::Universe;
//! use lifewarp::render::{Camera, Style, Theme};
//!
//! let universe = Universe::read("bo$2bo$3o!".as_bytes())?;
//! let style = Style::new().theme(Theme::Dark).scale("8".parse()?);
//! let mut png = Vec::new();
//! Camera::new(&universe, universe.bounds(), style)?.write_png(&universe.pattern()?, &mut png)?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), lifewarp::Error>(())
//! ```

mod camera;
mod csv;
mod film;
mod gif;
mod page;
mod palette;
mod png;
mod solid;
mod stl;
mod viewport;

pub use camera::{Camera, Style};
use film::Recorder;
pub use film::{Film, FilmFormat};
pub use palette::Theme;
pub use viewport::Scale;
pub(crate) use viewport::{Shading, Viewport};
