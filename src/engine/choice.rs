//! The list of engines, what each of them can run, and the choice among them.

use super::auto::{OnBoard, OnPlane};
use super::cycles::Skipping;
use super::reference::Reference;
use super::reflect::Reflecting;
use super::{Engine, EngineKind, Resources, dense, gpu, space, sparse};
use crate::base::error::{Error, Reason, Result};
use crate::pattern::{self, Pattern};
use crate::rule::{Properties, Rule};
use crate::store::Bitmap;
use crate::world::{Edges, World, WorldKind};

/// An engine's answer to the question "can you run this rule in this world, and in how much memory?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Support {
    /// The bytes are for each plane of states. They are 0 for an engine that grows with its pattern.
    Yes {
        bytes: u64,
    },
    NotThisRule,
    NotThreeDimensions,
    NotThisWorld,
}

type Start = fn(Pattern, Rule, &World, &Resources) -> Result<Box<dyn Engine>>;

/// One row of the list of engines.
struct Entry {
    kind: EngineKind,
    support: fn(Properties, &World, &Resources) -> Result<Support>,
    start: Start,
}

/// The automatic choice is the first engine that says yes. While it runs, that engine may hand its cells to a later
/// one: the dense engine to the GPU, and the sparse engine to HashLife.
const ENGINES: [Entry; 5] = [
    Entry {
        kind: EngineKind::Dense,
        support: dense_support,
        start: start_on_board,
    },
    Entry {
        kind: EngineKind::Sparse,
        support: sparse_support,
        start: start_on_plane,
    },
    Entry {
        kind: EngineKind::HashLife,
        support: hashlife_support,
        start: start_on_plane,
    },
    Entry {
        kind: EngineKind::Gpu,
        support: gpu_support,
        start: start_on_board,
    },
    Entry {
        kind: EngineKind::Reference,
        support: reference_support,
        start: start_reference,
    },
];

fn dense_support(rule: Properties, world: &World, resources: &Resources) -> Result<Support> {
    let Some(board) = world.board else {
        return Ok(Support::NotThisWorld);
    };
    let bytes = match (world.depth, board.edges()) {
        _ if !rule.has_circuit() => return Ok(Support::NotThisRule),
        (Some(depth), _) => space::box_bytes(board.size, depth, resources)?,
        (None, Some(_)) => dense::bytes(board.size, resources)?,
        // Golly's other grids run on tiles.
        (None, None) => {
            (board.size.cells() as f64 / sparse::TILE_CELLS * sparse::TILE_BYTES) as u64
        }
    };
    Ok(Support::Yes { bytes })
}

fn sparse_support(rule: Properties, world: &World, _: &Resources) -> Result<Support> {
    Ok(if world.board.is_some() {
        Support::NotThisWorld
    } else if !rule.has_circuit() || rule.fills_empty_space {
        Support::NotThisRule
    } else {
        Support::Yes { bytes: 0 }
    })
}

fn hashlife_support(rule: Properties, world: &World, resources: &Resources) -> Result<Support> {
    if rule.dimensions == 3 {
        return Ok(Support::NotThreeDimensions);
    }
    sparse_support(rule, world, resources)
}

fn gpu_support(rule: Properties, world: &World, resources: &Resources) -> Result<Support> {
    if rule.dimensions == 3 {
        return Ok(Support::NotThreeDimensions);
    }
    match world.board.and_then(|board| board.edges()) {
        None | Some(Edges::Reflect) => Ok(Support::NotThisWorld),
        // The dense engine takes over if the device fails, so the run needs as much memory as that does.
        Some(_) => dense_support(rule, world, resources),
    }
}

fn reference_support(_: Properties, world: &World, _: &Resources) -> Result<Support> {
    let layers = world.depth.unwrap_or(1) as u64;
    let bytes = world
        .finite_size()
        .map_or(0, Bitmap::bytes)
        .saturating_mul(layers);
    Ok(Support::Yes { bytes })
}

fn start_on_board(
    pattern: Pattern,
    rule: Rule,
    world: &World,
    resources: &Resources,
) -> Result<Box<dyn Engine>> {
    let Some(board) = world.board.filter(|_| !rule.is_3d()) else {
        return space::start(&pattern, &rule, world, resources);
    };
    if board.edges() == Some(Edges::Reflect) {
        let engine = Reflecting::new(pattern, rule, board.size, resources);
        return Ok(Box::new(Skipping::new(engine, resources.budget)));
    }
    let may_use_gpu = match resources.engine {
        EngineKind::Gpu => true,
        EngineKind::Auto => {
            resources.gpu.could_pay(board)
                && matches!(
                    gpu_support(rule.properties(), world, resources)?,
                    Support::Yes { .. }
                )
        }
        _ => false,
    };
    if may_use_gpu {
        return gpu::start(pattern, rule, board, resources);
    }
    let engine = OnBoard::new(pattern, rule, board, resources);
    Ok(Box::new(Skipping::new(engine, resources.budget)))
}

fn start_on_plane(
    pattern: Pattern,
    rule: Rule,
    world: &World,
    resources: &Resources,
) -> Result<Box<dyn Engine>> {
    if rule.is_3d() {
        return space::start(&pattern, &rule, world, resources);
    }
    Ok(Box::new(OnPlane::new(pattern, rule, resources)))
}

fn start_reference(
    pattern: Pattern,
    rule: Rule,
    world: &World,
    resources: &Resources,
) -> Result<Box<dyn Engine>> {
    Ok(Box::new(Reference {
        pattern,
        rule,
        world: world.clone(),
        budget: resources.budget,
    }))
}

/// Refuses a rule that has no meaning in this world, whatever the engine.
fn check_world(rule: &Rule, world: &World) -> Result<()> {
    let properties = rule.properties();
    let kind = world.kind();
    if properties.fills_empty_space && world.finite_size().is_none() {
        return Err(Error::invalid(format!(
            "{rule} has birth on 0, which would fill the {kind} world at once"
        ))
        .with_reason(Reason::SizeNeeded));
    }
    if kind == WorldKind::plain(Edges::Reflect)
        && (properties.fills_empty_space || properties.states > 2)
    {
        let fault = if properties.states > 2 {
            "more than two states"
        } else {
            "birth on 0"
        };
        return Err(Error::invalid(format!(
            "the reflect world cannot run {rule}, which has {fault}; try flat"
        )));
    }
    let spatial_worlds = [
        WorldKind::INFINITE,
        WorldKind::plain(Edges::Torus),
        WorldKind::plain(Edges::Flat),
    ];
    if properties.dimensions == 3 && !spatial_worlds.contains(&kind) {
        return Err(Error::invalid(format!(
            "in three dimensions the worlds are infinite, torus and flat, not {kind}"
        )));
    }
    Ok(())
}

/// Refuses a bounded world whose cells, together with the engine's own bytes for each plane, exceed the budget.
fn check_memory(
    engine_bytes: u64,
    rule: &Rule,
    world: &World,
    resources: &Resources,
) -> Result<()> {
    let Some(volume) = world.finite_size() else {
        return Ok(());
    };
    let plane_bytes = engine_bytes.saturating_add(pattern::bitmap_bytes(volume));
    resources.budget.check(
        plane_bytes.saturating_mul(rule.planes() as u64),
        format_args!("a {volume} board"),
    )
}

/// The engine that the user asked for, or else the first that can run this rule in this world.
fn choose(rule: &Rule, world: &World, resources: &Resources) -> Result<&'static Entry> {
    check_world(rule, world)?;
    let mut refused = String::new();
    for entry in ENGINES
        .iter()
        .filter(|entry| [EngineKind::Auto, entry.kind].contains(&resources.engine))
    {
        refused = match (entry.support)(rule.properties(), world, resources)? {
            Support::Yes { bytes } => {
                return check_memory(bytes, rule, world, resources).map(|()| entry);
            }
            Support::NotThisRule => rule.to_string(),
            Support::NotThreeDimensions => "three dimensions".into(),
            Support::NotThisWorld => format!("the {} world", world.kind()),
        };
    }
    Err(Error::invalid(format!(
        "the {} engine does not run {refused}",
        resources.engine
    )))
}

/// Refuses a run that cannot be made, before any cell is allocated.
pub(crate) fn check(rule: &Rule, world: &World, resources: &Resources) -> Result<()> {
    choose(rule, world, resources).map(|_| ())
}

/// Starts the engine that `resources` asks for. The pattern must lie inside the world.
pub(crate) fn start(
    pattern: Pattern,
    rule: Rule,
    world: &World,
    resources: &Resources,
) -> Result<Box<dyn Engine>> {
    let entry = choose(&rule, world, resources)?;
    (entry.start)(pattern, rule, world, resources)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::tests::{Twin, aged, any_rule, seeded, soup};
    use crate::rule::tests::spatial_rules;

    const ALL_EDGES: [Edges; 6] = [
        Edges::Torus,
        Edges::Flat,
        Edges::Cylinder,
        Edges::Klein,
        Edges::Mirror,
        Edges::Reflect,
    ];

    fn accepting_engines(rule: Properties, world: &World) -> Vec<EngineKind> {
        let accepts = |entry: &&Entry| {
            matches!(
                (entry.support)(rule, world, &Resources::default()),
                Ok(Support::Yes { .. })
            )
        };
        ENGINES
            .iter()
            .filter(accepts)
            .map(|entry| entry.kind)
            .collect()
    }

    #[test]
    fn only_the_reference_accepts_a_rule_with_no_circuit() {
        let conway = Rule::default().properties();
        let torus = World::bounded(Edges::Torus, 9, 9).unwrap();
        assert_eq!(
            accepting_engines(conway, &torus),
            [EngineKind::Dense, EngineKind::Gpu, EngineKind::Reference]
        );
        for rule in [
            Properties { range: 5, ..conway },
            Properties {
                sees_only_live_cells: false,
                ..conway
            },
        ] {
            for world in [&torus, &World::infinite()] {
                assert_eq!(accepting_engines(rule, world), [EngineKind::Reference]);
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(40))]

        /// The GPU is left to its own tests, because it needs a driver.
        #[test]
        fn every_engine_is_right_in_every_world_that_it_accepts(
            rule in prop_oneof![4 => any_rule(), 1 => spatial_rules(true)],
            seed: u64,
        ) {
            let mut pattern = aged(&soup(21, 13, seed).into(), rule.states());
            let mut worlds = vec![World::infinite()];
            if rule.is_3d() {
                pattern = pattern.raised(1).unwrap();
                worlds.extend(ALL_EDGES.map(|edges| World::bounded_3d(edges, 21, 13, 3).unwrap()));
            } else {
                worlds.extend(ALL_EDGES.map(|edges| World::bounded(edges, 21, 13).unwrap()));
            }
            for world in worlds.iter().filter(|world| check_world(&rule, world).is_ok()) {
                let mut engines = accepting_engines(rule.properties(), world);
                engines.retain(|engine| ![EngineKind::Gpu, EngineKind::Reference].contains(engine));
                prop_assert!(!engines.is_empty());
                for engine in engines {
                    let resources = Resources { engine, ..Resources::default() };
                    let mut engine = start(pattern.clone(), rule.clone(), world, &resources).unwrap();
                    Twin::in_world(&pattern, &rule, world.clone()).check(&mut *engine, &[1, 4]);
                }
            }
        }
    }
}
