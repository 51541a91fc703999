//! The processes of one MPI job. Every method but the getters is called by all of them together.

use mpi::collective::SystemOperation;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Root, Source};

use crate::base::error::{Error, Result};
use crate::engine::dense::band::{Link, Parcel};

/// MPI counts the items of a message in 32 bits.
const MAX_WORDS: usize = 1 << 28;

pub(crate) struct Team {
    world: SimpleCommunicator,
    /// Dropping it ends MPI.
    _session: Universe,
}

impl Team {
    pub(crate) fn join() -> Result<Self> {
        let session = mpi::initialize_with_threading(mpi::Threading::Funneled);
        let (session, _) =
            session.ok_or_else(|| Error::invalid("MPI is already in use in this process"))?;
        Ok(Self {
            world: session.world(),
            _session: session,
        })
    }

    pub(crate) fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    pub(crate) fn size(&self) -> usize {
        self.world.size() as usize
    }

    /// How many share this machine.
    pub(crate) fn count_neighbours(&self) -> usize {
        self.world.split_shared(0).size() as usize
    }

    fn reduce(&self, own: u64, operation: SystemOperation) -> u64 {
        let mut all = 0;
        self.world.all_reduce_into(&own, &mut all, operation);
        all
    }

    pub(crate) fn least(&self, own: u64) -> u64 {
        self.reduce(own, SystemOperation::min())
    }

    pub(crate) fn most(&self, own: u64) -> u64 {
        self.reduce(own, SystemOperation::max())
    }

    pub(crate) fn total(&self, own: u64) -> u64 {
        self.reduce(own, SystemOperation::sum())
    }

    /// The bytes that the process of rank 0 gives.
    pub(crate) fn broadcast(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        bytes.resize(
            self.most(if self.rank() == 0 {
                bytes.len() as u64
            } else {
                0
            }) as usize,
            0,
        );
        self.world.process_at_rank(0).broadcast_into(&mut bytes[..]);
        bytes
    }
}

impl Link for Team {
    fn exchange(
        &self,
        outgoing: Vec<Parcel<&[u64]>>,
        incoming: Vec<Parcel<&mut [u64]>>,
        meanwhile: &mut dyn FnMut() -> bool,
    ) {
        let process = |rank: usize| self.world.process_at_rank(rank as i32);
        mpi::request::scope(|scope| {
            let receives = incoming.into_iter().flat_map(|Parcel { rank, words }| {
                words.chunks_mut(MAX_WORDS).map(move |words| (rank, words))
            });
            let sends = outgoing.into_iter().flat_map(|Parcel { rank, words }| {
                words.chunks(MAX_WORDS).map(move |words| (rank, words))
            });
            let mut requests = Vec::from_iter(
                receives.map(|(rank, words)| process(rank).immediate_receive_into(scope, words)),
            );
            requests.extend(sends.map(|(rank, words)| process(rank).immediate_send(scope, words)));
            loop {
                // Many an MPI library only moves a large message while it is being asked about it.
                requests = requests
                    .into_iter()
                    .filter_map(|request| request.test().err())
                    .collect();
                if !meanwhile() {
                    break;
                }
            }
            requests
                .into_iter()
                .for_each(|request| request.wait_without_status());
        });
    }
}
