//! Moving cells in and out of a pattern as an array with one byte for each cell.

use super::Pattern;
use crate::base::error::{Error, Result};
use crate::base::geometry::{BigPoint, Point, Size};
use crate::base::states;
use crate::store::{Bitmap, bits};

/// A word with the lowest bit of each of its eight bytes set.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

impl Pattern {
    /// The pattern whose top left cell is (0, 0), from the state of each cell: row by row, and in
    /// three dimensions layer by layer.
    ///
    /// ```
    /// use lifewarp::{Pattern, Point, Size};
    ///
    /// let pattern = Pattern::from_states(Size::new(3, 2), &[0, 1, 0, 2, 0, 1])?;
    /// assert_eq!(pattern.state(Point::new(0, 1)), 2);
    ///
    /// let mut corner = [0; 4];
    /// pattern.copy_states(Point::new(1, 0), Size::new(2, 2), &mut corner)?;
    /// assert_eq!(corner, [1, 0, 0, 1]);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `states` does not have one byte for each cell, if a state is above 1 in three dimensions,
    /// or if the system refuses the memory.
    pub fn from_states(size: Size, states: &[u8]) -> Result<Self, Error> {
        check_length(size, states.len())?;
        let highest_state = states.iter().copied().max().unwrap_or(0);
        let planes = states::planes_for(u16::from(highest_state) + 1);
        if size.depth.is_none() {
            return pack_layer(size, states, planes);
        }
        if planes > 1 {
            return Err(Error::invalid(format!(
                "a cell is in state {highest_state}, but three dimensions have two states"
            )));
        }
        let mut layers = Vec::new();
        for (z, layer) in (0..).zip(states.chunks_exact(size.width * size.height)) {
            layers.push((z, pack_layer(size.flat(), layer, planes)?));
        }
        Ok(Self::from_layers(layers))
    }

    /// Fills `states` with the state of each cell of the rectangle, or box, that starts at
    /// `corner`. They are in the order that [`Pattern::from_states`] takes.
    ///
    /// # Errors
    ///
    /// If `states` does not have one byte for each cell, or if the system refuses the memory.
    pub fn copy_states(&self, corner: Point, size: Size, states: &mut [u8]) -> Result<(), Error> {
        check_length(size, states.len())?;
        for (depth, layer_states) in (0..).zip(states.chunks_exact_mut(size.width * size.height)) {
            let layer = match corner.z.checked_add(depth) {
                Some(z) if self.is_3d() => self.layer(z),
                Some(0) => self.clone(),
                _ => Self::default(),
            };
            layer.unpack_layer(&corner.into(), size.flat(), layer_states)?;
        }
        Ok(())
    }

    fn unpack_layer(&self, corner: &BigPoint, size: Size, states: &mut [u8]) -> Result<()> {
        let planes = self.windows(corner, size, self.planes())?;
        let mut words = vec![0; planes.len()];
        for (y, row) in states.chunks_exact_mut(size.width).enumerate() {
            for (index, cells) in row.chunks_mut(64).enumerate() {
                for (word, plane) in words.iter_mut().zip(&planes) {
                    *word = plane.row(y)[index];
                }
                unpack_bits(words[0], cells);
                // Plane 0 has marked each cell that is not dead with a 1. Only the dying ones
                // differ.
                if let [occupied, live, ..] = words[..] {
                    for bit in bits::ones(occupied & !live) {
                        cells[bit] = states::decode(&words, bit);
                    }
                }
            }
        }
        Ok(())
    }
}

fn check_length(size: Size, length: usize) -> Result<()> {
    let cells = size.checked()?.cells().saturating_mul(size.layers() as u64);
    if cells != length as u64 {
        return Err(Error::invalid(format!(
            "{size} is {cells} cells, but there are {length} states"
        )));
    }
    Ok(())
}

fn pack_layer(size: Size, states: &[u8], planes: usize) -> Result<Pattern> {
    let mut bitmaps = Vec::new();
    for plane in 0..planes {
        let mut bitmap = Bitmap::empty(size)?;
        for (y, row) in states.chunks_exact(size.width).enumerate() {
            for (word, cells) in bitmap.row_mut(y).iter_mut().zip(row.chunks(64)) {
                let mut flags = [0; 64];
                if planes == 1 {
                    flags[..cells.len()].copy_from_slice(cells);
                } else {
                    for (flag, &state) in flags.iter_mut().zip(cells) {
                        *flag = (states::encode(state) >> plane & 1) as u8;
                    }
                }
                *word = pack_bits(&flags);
            }
        }
        bitmaps.push(bitmap);
    }
    Ok(bitmaps.into())
}

/// The word whose bits are these bytes, each of which is 0 or 1.
fn pack_bits(flags: &[u8; 64]) -> u64 {
    let mut bytes = [0; 8];
    for (byte, eight) in bytes.iter_mut().zip(flags.as_chunks::<8>().0) {
        // The product has the lowest bit of byte n at bit 56 + n.
        *byte = (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
    u64::from_le_bytes(bytes)
}

/// Sets each of up to 64 bytes to its bit of the word.
fn unpack_bits(word: u64, flags: &mut [u8]) {
    let mut all = [0; 64];
    for (eight, byte) in all
        .as_chunks_mut::<8>()
        .0
        .iter_mut()
        .zip(word.to_le_bytes())
    {
        // Byte n keeps only bit n of its copy. Adding 0x7F then carries that into its top bit.
        let own_bits = (u64::from(byte) * LOW_BITS) & 0x8040_2010_0804_0201;
        *eight = (((own_bits + 0x7F * LOW_BITS) >> 7) & LOW_BITS).to_le_bytes();
    }
    flags.copy_from_slice(&all[..flags.len()]);
}
