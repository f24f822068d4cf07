use std::io::{self, Read, Write};

/// The most of anything in a frame: well above Steam's largest message.
const MAX_COUNT: u64 = 1 << 21;

/// A call or its answer.
///
/// A call's first text is the function's name without `SteamAPI_`, and its first number is the
/// calling thread. An answer's first number is the return value. A null string is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// Integers and handles, with their signs extended.
    pub numbers: Vec<u64>,
    /// Strings, structs and payloads.
    pub texts: Vec<Vec<u8>>,
}

impl Frame {
    /// The number at `index`, or zero.
    pub fn number(&self, index: usize) -> u64 {
        self.numbers.get(index).copied().unwrap_or(0)
    }

    /// The text at `index`, or an empty one.
    pub fn text(&self, index: usize) -> &[u8] {
        self.texts.get(index).map_or(&[], Vec::as_slice)
    }

    /// Sends the frame in one write.
    pub fn write(&self, mut stream: impl Write) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(128);
        bytes.extend_from_slice(&(self.numbers.len() as u64).to_le_bytes());
        for number in &self.numbers {
            bytes.extend_from_slice(&number.to_le_bytes());
        }
        bytes.extend_from_slice(&(self.texts.len() as u64).to_le_bytes());
        for text in &self.texts {
            bytes.extend_from_slice(&(text.len() as u64).to_le_bytes());
            bytes.extend_from_slice(text);
        }
        stream.write_all(&bytes)
    }

    /// Waits for the next frame.
    pub fn read(stream: &mut impl Read) -> io::Result<Self> {
        let mut frame = Self::default();
        for _ in 0..read_count(stream)? {
            frame.numbers.push(read_number(stream)?);
        }
        for _ in 0..read_count(stream)? {
            let mut text = vec![0; read_count(stream)?];
            stream.read_exact(&mut text)?;
            frame.texts.push(text);
        }
        Ok(frame)
    }
}

fn read_number(stream: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    stream.read_exact(&mut bytes)?;
    Ok(u64::from_le_bytes(bytes))
}

fn read_count(stream: &mut impl Read) -> io::Result<usize> {
    match read_number(stream)? {
        count @ ..=MAX_COUNT => Ok(count as usize),
        count => Err(io::Error::other(format!("a frame claims {count} items, above {MAX_COUNT}"))),
    }
}
