//! The function around the operations, as bytes.
//!
//! Its arguments are a table of where each stream ends, the offset of the first column from those ends,
//! and the scratch. The offset counts up to zero.

use iced_x86::Register::{R8, R9, R10, R11, RAX, RCX, RDI, RDX, RSI};
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

use super::registers::{Operation, allocated};
use super::unroll::{Place, Stream, Unrolled, Unroller};
use crate::circuit::{AND, AND_NOT, Circuit, MAX_DELAY, OR, XOR};
use crate::kernel::Dialect;

const TABLE: Register = RDI;
const OFFSET: Register = RSI;
const SCRATCH: Register = RDX;

/// The ends of the first streams stay in these. The others pass through `RAX`.
const ENDS: [Register; 5] = [RCX, R8, R9, R10, R11];

/// A loop of more operations than this gains nothing by being longer.
const LOOP_OPERATIONS: usize = 400;

pub(super) struct Routine {
    pub(super) bytes: Vec<u8>,
    pub(super) streams: Vec<Stream>,
    /// The vectors of scratch that it needs.
    pub(super) slots: usize,
}

impl Routine {
    pub(super) fn new(circuit: &Circuit, dialect: Dialect) -> Option<Self> {
        let unroller = Unroller::new(circuit);
        let mut writer = Writer {
            encoder: Encoder::new(64),
            dialect,
            bytes: Vec::new(),
            slots: 0,
        };
        let columns = 1 << (LOOP_OPERATIONS / circuit.cost()).clamp(2, 8).ilog2();
        writer
            .function(&unroller, unroller.opening()?, columns)
            .ok()?;
        Some(Self {
            bytes: writer.bytes,
            streams: unroller.streams,
            slots: writer.slots,
        })
    }
}

type Written = Result<(), IcedError>;

struct Writer {
    encoder: Encoder,
    dialect: Dialect,
    bytes: Vec<u8>,
    slots: usize,
}

impl Writer {
    fn pick<T>(&self, avx2: T, avx512: T) -> T {
        if self.dialect == Dialect::Avx2 {
            avx2
        } else {
            avx512
        }
    }

    fn vector(&self, number: usize) -> Register {
        self.pick(Register::YMM0, Register::ZMM0) + number as u32
    }

    fn span(&self, vectors: isize) -> i32 {
        vectors as i32 * self.pick(32, 64)
    }

    fn encoded(&mut self, instruction: Instruction, address: usize) -> Result<Vec<u8>, IcedError> {
        self.encoder.encode(&instruction, address as u64)?;
        Ok(self.encoder.take_buffer())
    }

    fn put(&mut self, instruction: Instruction) -> Written {
        let bytes = self.encoded(instruction, self.bytes.len())?;
        self.bytes.extend(bytes);
        Ok(())
    }

    fn function(&mut self, unroller: &Unroller, opening: Unrolled, columns: usize) -> Written {
        for (number, &register) in ENDS.iter().enumerate().take(unroller.streams.len()) {
            self.load_end(register, number)?;
        }
        self.columns(opening, MAX_DELAY, unroller)?;
        // Long turns, and then single columns.
        for columns in [columns, 1] {
            let enough =
                Instruction::with2(Code::Cmp_rm64_imm32, OFFSET, self.span(-(columns as isize)))?;
            self.put(enough)?;
            let skip = self.bytes.len();
            self.put(Instruction::with_branch(Code::Jg_rel32_64, 0)?)?;
            let start = self.bytes.len();
            self.columns(unroller.body(columns), columns, unroller)?;
            self.put(enough)?;
            self.put(Instruction::with_branch(Code::Jle_rel32_64, start as u64)?)?;
            let jump = self.encoded(
                Instruction::with_branch(Code::Jg_rel32_64, self.bytes.len() as u64)?,
                skip,
            )?;
            self.bytes[skip..start].copy_from_slice(&jump);
        }
        self.put(Instruction::with(Code::VEX_Vzeroupper))?;
        self.put(Instruction::with(Code::Retnq))
    }

    fn load_end(&mut self, register: Register, stream: usize) -> Written {
        self.put(Instruction::with2(
            Code::Mov_r64_rm64,
            register,
            MemoryOperand::with_base_displ(TABLE, 8 * stream as i64),
        )?)
    }

    fn columns(&mut self, unrolled: Unrolled, count: usize, unroller: &Unroller) -> Written {
        let (operations, slots) = allocated(unrolled, self.pick(16, 32), unroller.carried.len());
        self.slots = self.slots.max(slots);
        operations
            .into_iter()
            .try_for_each(|operation| self.operation(operation))?;
        self.put(Instruction::with2(
            Code::Add_rm64_imm32,
            OFFSET,
            self.span(count as isize),
        )?)
    }

    /// The register, or else the address, of a place.
    fn operand(&mut self, place: Place) -> Result<Result<Register, MemoryOperand>, IcedError> {
        Ok(match place {
            Place::Register(number) => Ok(self.vector(number)),
            Place::Slot(slot) => Err(MemoryOperand::with_base_displ(
                SCRATCH,
                self.span(slot as isize).into(),
            )),
            Place::Stream { number, column } => {
                let end = ENDS
                    .get(number)
                    .map_or_else(|| self.load_end(RAX, number).map(|()| RAX), |&end| Ok(end))?;
                Err(MemoryOperand::with_base_index_scale_displ_size(
                    end,
                    OFFSET,
                    1,
                    self.span(column).into(),
                    1,
                ))
            }
        })
    }

    fn operation(&mut self, operation: Operation) -> Written {
        let instruction = match operation {
            Operation::Move { to, from } => {
                let load = self.pick(
                    Code::VEX_Vmovdqu_ymm_ymmm256,
                    Code::EVEX_Vmovdqu64_zmm_k1z_zmmm512,
                );
                let store = self.pick(
                    Code::VEX_Vmovdqu_ymmm256_ymm,
                    Code::EVEX_Vmovdqu64_zmmm512_k1z_zmm,
                );
                match (self.operand(to)?, self.operand(from)?) {
                    (Ok(to), Ok(from)) => Instruction::with2(load, to, from),
                    (Ok(to), Err(from)) => Instruction::with2(load, to, from),
                    (Err(to), Ok(from)) => Instruction::with2(store, to, from),
                    (Err(_), Err(_)) => unreachable!("values move through registers"),
                }
            }
            // Adding a lane to itself shifts it up, and more of the processor's units can add.
            Operation::Shift { to, from, up: true } => {
                let add = self.pick(
                    Code::VEX_Vpaddq_ymm_ymm_ymmm256,
                    Code::EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64,
                );
                Instruction::with3(add, self.vector(to), self.vector(from), self.vector(from))
            }
            Operation::Shift {
                to,
                from,
                up: false,
            } => {
                let shift = self.pick(
                    Code::VEX_Vpsrlq_ymm_ymm_imm8,
                    Code::EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8,
                );
                Instruction::with3(shift, self.vector(to), self.vector(from), 1)
            }
            Operation::Binary {
                table,
                to,
                first,
                second,
            } => {
                let (to, first) = (self.vector(to), self.vector(first));
                match (self.binary_code(table), self.operand(second)?) {
                    (Some(code), Ok(second)) => Instruction::with3(code, to, first, second),
                    (Some(code), Err(second)) => Instruction::with3(code, to, first, second),
                    (None, _) => self.pick(
                        Instruction::with3(Code::VEX_Vpcmpeqq_ymm_ymm_ymmm256, to, first, first),
                        Instruction::with4(TERNARY, to, first, first, 0xFF),
                    ),
                }
            }
            Operation::Ternary {
                table,
                first,
                second,
                third,
            } => {
                let (first, second, table) =
                    (self.vector(first), self.vector(second), u32::from(table));
                match self.operand(third)? {
                    Ok(third) => Instruction::with4(TERNARY, first, second, third, table),
                    Err(third) => Instruction::with4(TERNARY, first, second, third, table),
                }
            }
        };
        self.put(instruction?)
    }

    /// `None` for the gate that is always 1.
    fn binary_code(&self, table: u8) -> Option<Code> {
        Some(match table {
            AND => self.pick(
                Code::VEX_Vpand_ymm_ymm_ymmm256,
                Code::EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64,
            ),
            AND_NOT => self.pick(
                Code::VEX_Vpandn_ymm_ymm_ymmm256,
                Code::EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64,
            ),
            OR => self.pick(
                Code::VEX_Vpor_ymm_ymm_ymmm256,
                Code::EVEX_Vporq_zmm_k1z_zmm_zmmm512b64,
            ),
            XOR => self.pick(
                Code::VEX_Vpxor_ymm_ymm_ymmm256,
                Code::EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64,
            ),
            _ => return None,
        })
    }
}

/// It takes only AVX-512's registers, so it cannot get into code for AVX2.
const TERNARY: Code = Code::EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8;
