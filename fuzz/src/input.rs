//! Reading an input as a series of choices. Past its end, every choice is 0.

pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn byte(&mut self) -> u8 {
        self.take(1).first().copied().unwrap_or(0)
    }

    pub fn take(&mut self, count: usize) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(count.min(self.0.len()));
        taken
    }

    /// What [`part`] made.
    pub fn part(&mut self) -> &'a [u8] {
        let length = u16::from_le_bytes([self.byte(), self.byte()]);
        self.take(length.into())
    }

    /// Mostly a small one, and sometimes one at the edge of a type, or any at all.
    pub fn number(&mut self) -> u64 {
        match self.byte() {
            small @ ..0xc0 => small.into(),
            power @ ..0xe0 => 1 << (2 * (power - 0xc0) + 1),
            edge @ ..0xf8 => u64::MAX >> (u32::from(edge - 0xe0) % 8 * 8 + u32::from(edge >= 0xf0)),
            _ => u64::from_le_bytes([(); 8].map(|()| self.byte())),
        }
    }
}

/// Some bytes, after their length.
pub fn part(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16).to_le_bytes(), bytes].concat()
}
