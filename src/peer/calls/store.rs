//! Reading and writing records.

use bytes::Bytes;

use crate::error::Result;
use crate::ids::Version;
use crate::peer::Peer;
use crate::peer::context::Play;
use crate::store::check_table;

impl Peer {
    /// Writes a record, during an entry. It takes effect at the next checkpoint. During a load it
    /// is only compared with what was read.
    pub fn write(&mut self, table: &str, id: u64, content: &[u8]) -> Result<()> {
        self.stage(table, id, Some(content))
    }

    /// Removes a record, as [`Peer::write`] writes one. It need not exist.
    pub fn remove(&mut self, table: &str, id: u64) -> Result<()> {
        self.stage(table, id, None)
    }

    fn stage(&mut self, table: &str, id: u64, content: Option<&[u8]>) -> Result<()> {
        match &mut self.cx.play {
            Play::Opening(opening) => opening.store.stage(table, id, content),
            play => play.require_mut()?.write(table, id, content),
        }
    }

    /// A record as of the latest checkpoint.
    pub fn read(&self, table: &str, id: u64) -> Result<Option<&[u8]>> {
        check_table(table)?;
        let (_, record) = self.cx.play.require()?.store.records().find(table, id);
        Ok(record.map(|record| &*record.bytes))
    }

    /// A record as of a retained checkpoint. Within its budget, a host retains those from each
    /// member's last agreed one on, so it can show what a member should have had at a desync.
    pub fn read_at(&self, version: Version, table: &str, id: u64) -> Result<Option<Bytes>> {
        check_table(table)?;
        self.cx.play.require()?.store.read_at(version, table, id)
    }

    /// A hash of the latest checkpoint's records that, unlike the state hash, resists crafted ones.
    /// It costs in proportion to their number.
    pub fn store_digest(&self) -> Result<[u8; 32]> {
        Ok(self.cx.play.require()?.store.records().digest().into())
    }

    /// The names of the tables that have records, in order.
    pub fn tables(&self) -> Result<impl Iterator<Item = &str>> {
        Ok(self.cx.play.require()?.store.records().tables())
    }

    /// The ids of a table's records, in order.
    pub fn ids(&self, table: &str) -> Result<impl ExactSizeIterator<Item = u64> + use<'_>> {
        check_table(table)?;
        Ok(self.cx.play.require()?.store.records().ids(table))
    }
}
