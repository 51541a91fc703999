//! Patterns in three dimensions, which are stacks of two-dimensional *layers*.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Pattern, Store};
use crate::base::geometry::Bounds;

impl Pattern {
    /// Stacks two-dimensional patterns, each of which comes with its z.
    pub(crate) fn from_layers(layers: impl IntoIterator<Item = (i64, Self)>) -> Self {
        // Collecting would sort the layers first, and compile a sort for each caller.
        let mut by_z = BTreeMap::new();
        by_z.extend(layers);
        Self::from_store(Store::Layers(Arc::new(by_z)))
    }

    /// Whether the pattern is stored in layers, even if it has only one.
    pub(crate) fn is_3d(&self) -> bool {
        matches!(self.store, Store::Layers(_))
    }

    /// One layer of a pattern in three dimensions. It is empty for a pattern in two.
    pub(crate) fn layer(&self, z: i64) -> Self {
        if let Store::Layers(layers) = &self.store
            && let Some(layer) = layers.get(&z)
        {
            return layer.clone().shifted(&self.origin);
        }
        Self::default()
    }

    /// Each layer that may hold cells, with its z, in order. A pattern in two dimensions is its own
    /// layer 0.
    pub(crate) fn layers(&self) -> Vec<(i64, Self)> {
        let Store::Layers(layers) = &self.store else {
            return vec![(0, self.clone())];
        };
        layers
            .iter()
            .map(|(&z, layer)| (z, layer.clone().shifted(&self.origin)))
            .collect()
    }

    /// The same cells in three dimensions, moved along z. It is `None` if a z would overflow.
    pub(crate) fn shifted_in_z(&self, by: i64) -> Option<Self> {
        let mut moved = Vec::new();
        if let Store::Layers(layers) = &self.store {
            for (z, layer) in layers.iter() {
                moved.push((z.checked_add(by)?, layer.clone()));
            }
        } else {
            moved.push((by, Self::from_store(self.store.clone())));
        }
        Some(Self::from_layers(moved).shifted(&self.origin))
    }
}

/// The smallest box around the cells of these layers, if there are any.
pub(super) fn bounds(layers: &BTreeMap<i64, Pattern>) -> Option<Bounds> {
    let bounds_of_layer = |(&z, layer): (&i64, &Pattern)| {
        let mut bounds = layer.bounds()?;
        bounds.layers = [z, z];
        Some(bounds)
    };
    layers
        .iter()
        .filter_map(bounds_of_layer)
        .reduce(Bounds::union)
}
