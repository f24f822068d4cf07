//! Making up a call's arguments, by their types and names in the header.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tempfile::TempDir;

use super::{Declaration, Function, STRUCTS};
use crate::input::Input;

/// The choice of what the last call put in its buffer, for some bytes.
pub const LAST_OUTPUT: u8 = 3;
/// The choice of the last event's load, for a `load`.
pub const LAST_LOAD: u8 = 0;
const OFFLINE: u8 = 1;
pub const MEMORY: u8 = 2;
const HANDLES: [&str; 6] =
    ["InstepPeer", "InstepNetwork", "InstepStream", "InstepSave", "InstepReport", "InstepReplay"];
const USUAL_CAPACITY: usize = 1024;
/// Follows whatever a pointer points to, and must stay.
const CANARY: [u8; 16] = [0xa5; 16];
const LONGEST_ADVANCE_MS: u64 = 40_000;

/// All the files that a call can name are in this.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

/// What earlier calls have given.
#[derive(Default)]
pub struct Known {
    /// By their type. Those that were destroyed stay.
    handles: BTreeMap<&'static str, Vec<u64>>,
    output: Vec<u8>,
    load: u64,
}

pub fn remove_files() {
    (0..2).for_each(|choice| _ = std::fs::remove_file(path(choice)));
}

fn path(choice: u8) -> String {
    FOLDER.path().join((choice % 2).to_string()).display().to_string()
}

#[derive(Default)]
pub struct Arguments {
    pub values: Vec<u64>,
    /// What the pointers point to, each under its declaration. Words are aligned for any type.
    memory: Vec<(Declaration, Vec<u64>)>,
    /// Where each of those has its canary.
    ends: Vec<usize>,
    /// For the argument or the field after a pointer.
    length: Option<usize>,
}

impl Arguments {
    pub fn new(function: &Function, known: &Known, input: &mut Input) -> Self {
        let mut this = Self::default();
        for &parameter in function.parameters {
            let value = this.make(parameter, known, input);
            this.values.push(value);
        }
        this
    }

    fn make(&mut self, declaration: Declaration, known: &Known, input: &mut Input) -> u64 {
        let handle = |kind: &str, choice: u8| {
            known
                .handles
                .get(kind)
                .and_then(|all| all.get(usize::from(choice) % 6))
                .map_or(0, |it| *it)
        };
        if let Some(length) = self.length.take() {
            return length as u64;
        }
        match declaration {
            (kind, _) if HANDLES.contains(&kind) => handle(kind, input.byte()),
            (_, "source") => handle(HANDLES[usize::from(input.byte() % 3)], input.byte()),
            (_, "network") if declaration.0 == "uint64_t" => handle("InstepNetwork", input.byte()),
            // Any other would open a socket, or a library.
            (_, "platform") if input.byte() == OFFLINE => OFFLINE.into(),
            (_, "platform") => MEMORY.into(),
            (_, "span_ms") => input.number() % LONGEST_ADVANCE_MS,
            (_, "load") => known.load.wrapping_add(input.number()),
            ("const char *" | "const void *" | "const uint8_t *", name) => {
                let bytes = match input.byte() {
                    0 if name != "path" => Vec::new(),
                    choice if matches!(name, "path" | "continues") => path(choice).into(),
                    1 => b"game".into(),
                    2 => vec![b'a'; input.number() as usize % (300 << 10)],
                    LAST_OUTPUT => known.output.clone(),
                    length => input.take(usize::from(length) % 64).into(),
                };
                self.length = Some(bytes.len());
                self.hold(declaration, bytes)
            }
            (kind, name) if kind.ends_with('*') => self.point(kind, name, known, input),
            _ => input.number(),
        }
    }

    /// For a pointer to anything but bytes that are read.
    fn point(
        &mut self,
        kind: &'static str,
        name: &'static str,
        known: &Known,
        input: &mut Input,
    ) -> u64 {
        let target = kind.trim_start_matches("const ").trim_end_matches(" *");
        let mut bytes = Vec::new();
        if name == "buffer" {
            let choice = usize::from(input.byte());
            let capacity = if choice == 0 { USUAL_CAPACITY } else { choice - 1 };
            let element = if matches!(target, "char" | "void") { "uint8_t" } else { target };
            self.append(&mut bytes, (element, ""), known, &mut Input(&[]));
            (bytes, self.length) = (bytes.repeat(capacity), Some(capacity));
        } else if matches!(name, "seats" | "active_seats" | "content") {
            let count = usize::from(input.byte() % 5);
            (0..count).for_each(|_| self.append(&mut bytes, (target, ""), known, input));
            self.length = Some(count);
        } else if kind.starts_with("const ")
            || matches!(target, "InstepFrameClock" | "InstepSmoother")
        {
            self.append(&mut bytes, (target, ""), known, input);
        } else {
            let value = if HANDLES.contains(&target) { "uint64_t" } else { target };
            self.append(&mut bytes, (value, ""), &Known::default(), &mut Input(&[]));
            bytes = bytes.repeat(if name == "out32" { 32 } else { 1 });
        }
        self.hold((kind, name), bytes)
    }

    /// Lays a value out as C does on a 64-bit, little-endian system.
    fn append(
        &mut self,
        bytes: &mut Vec<u8>,
        (kind, name): Declaration,
        known: &Known,
        input: &mut Input,
    ) {
        let Some((_, fields)) = STRUCTS.iter().find(|(known, _)| *known == kind) else {
            let count = name.split(['[', ']']).nth(1).map_or(1, |count| count.parse().unwrap());
            let size = match kind {
                "uint8_t" => 1,
                _ if kind.ends_with(['*']) || kind.ends_with("64_t") || kind == "InstepFixed" => 8,
                _ => 4,
            };
            for _ in 0..count {
                bytes.resize(bytes.len().next_multiple_of(size), 0);
                bytes.extend(&self.make((kind, name), known, input).to_le_bytes()[..size]);
            }
            return;
        };
        let is_span = matches!(kind, "InstepText" | "InstepBytes");
        let start = bytes.len();
        for &(kind, field) in *fields {
            match field {
                "struct_size" | "reserved" => bytes.extend([0; 4]),
                "data" if is_span => self.append(bytes, (kind, name), known, input),
                _ => self.append(bytes, (kind, field), known, input),
            }
        }
        bytes.resize(bytes.len().next_multiple_of(if is_span { 8 } else { 4 }), 0);
        if fields[0].1 == "struct_size" {
            let size = (bytes.len() - start) as u32;
            bytes[start..][..4].copy_from_slice(&size.to_le_bytes());
        }
    }

    fn hold(&mut self, declaration: Declaration, mut bytes: Vec<u8>) -> u64 {
        self.ends.push(bytes.len());
        bytes.extend(CANARY);
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        let mut words =
            Vec::from_iter(bytes.as_chunks().0.iter().map(|it| u64::from_le_bytes(*it)));
        let address = words.as_mut_ptr().expose_provenance();
        self.memory.push((declaration, words));
        address as u64
    }

    pub fn check_canaries(&self) {
        for ((declaration, words), &end) in self.memory.iter().zip(&self.ends) {
            let tail = words[end / 8..].iter().flat_map(|word| word.to_le_bytes()).skip(end % 8);
            assert!(tail.take(CANARY.len()).eq(CANARY), "{declaration:?} was written past its end");
        }
    }

    /// After a call that has succeeded.
    pub fn keep_results(self, known: &mut Known) {
        let mut buffer = &[][..];
        for ((kind, name), words) in &self.memory {
            match (kind.trim_end_matches(" *"), *name) {
                (kind, _) if HANDLES.contains(&kind) => {
                    known.handles.entry(kind).or_default().push(words[0])
                }
                (_, "buffer") => buffer = words,
                (_, "len") => {
                    let bytes = buffer.iter().take((words[0] as u32).div_ceil(8) as usize);
                    known.output = bytes.flat_map(|word| word.to_le_bytes()).collect();
                    known.output.truncate(words[0] as u32 as usize);
                }
                ("InstepEvent", _) => known.load = words[4],
                _ => {}
            }
        }
    }
}
