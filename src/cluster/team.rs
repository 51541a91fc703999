//! The processes of one MPI job, and the messages between them.

use mpi::collective::SystemOperation;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Root, Source};

use crate::base::error::{Error, Result};
use crate::engine::dense::distributed::{RowMessage, Transport};

/// MPI counts the items of a message in 32 bits, so longer runs of words are sent in pieces.
const MAX_WORDS_PER_MESSAGE: usize = 1 << 28;

/// All the ranks. Every method but `rank` and `size` must be called by all of them together.
pub struct Team {
    world: SimpleCommunicator,
    /// Dropping this shuts MPI down.
    _environment: mpi::environment::Universe,
}

impl Team {
    /// Starts MPI. That can be done only once in a process.
    pub fn join() -> Result<Self> {
        let Some((environment, _)) = mpi::initialize_with_threading(mpi::Threading::Funneled)
        else {
            return Err(Error::invalid("MPI is already in use in this process"));
        };
        Ok(Self {
            world: environment.world(),
            _environment: environment,
        })
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.world.size() as usize
    }

    /// The number of ranks that run on this machine.
    pub(super) fn ranks_on_this_machine(&self) -> usize {
        self.world.split_shared(0).size() as usize
    }

    /// The least of the ranks' values.
    pub fn min(&self, value: u64) -> u64 {
        self.reduce(value, SystemOperation::min())
    }

    /// The greatest of the ranks' values.
    pub fn max(&self, value: u64) -> u64 {
        self.reduce(value, SystemOperation::max())
    }

    pub(super) fn sum(&self, value: u64) -> u64 {
        self.reduce(value, SystemOperation::sum())
    }

    fn reduce(&self, value: u64, operation: SystemOperation) -> u64 {
        let mut result = 0;
        self.world.all_reduce_into(&value, &mut result, operation);
        result
    }

    /// The bytes that rank 0 passes. What the others pass is ignored.
    pub fn broadcast(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let root = self.world.process_at_rank(0);
        let mut length = bytes.len() as u64;
        root.broadcast_into(&mut length);
        bytes.resize(length as usize, 0);
        root.broadcast_into(&mut bytes[..]);
        bytes
    }
}

impl Transport for Team {
    fn exchange(
        &self,
        outgoing: Vec<RowMessage<&[u64]>>,
        incoming: Vec<RowMessage<&mut [u64]>>,
        meanwhile: &mut dyn FnMut() -> bool,
    ) {
        let process = |rank: usize| self.world.process_at_rank(rank as i32);
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for RowMessage { rank, words } in incoming {
                for piece in words.chunks_mut(MAX_WORDS_PER_MESSAGE) {
                    requests.push(process(rank).immediate_receive_into(scope, piece));
                }
            }
            for RowMessage { rank, words } in outgoing {
                for piece in words.chunks(MAX_WORDS_PER_MESSAGE) {
                    requests.push(process(rank).immediate_send(scope, piece));
                }
            }
            loop {
                // Many MPI libraries move a large message only while they are being asked about it.
                // Testing a request gives it back if it is not complete.
                requests = requests
                    .into_iter()
                    .filter_map(|request| request.test().err())
                    .collect();
                if !meanwhile() {
                    break;
                }
            }
            for request in requests {
                request.wait_without_status();
            }
        });
    }
}
