//! A replay's file while it is being recorded.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::{read, refusal, source, unwritten};
use crate::action_log::Place;
use crate::config::Limits;
use crate::error::{Result, error};
use crate::formats::Replay;
use crate::formats::replay::{self, Encoder};
use crate::ids::Version;
use crate::replay::Order;

/// Carries out a recorder's orders.
pub(crate) struct Reel {
    path: PathBuf,
    file: BufWriter<File>,
    /// Until the file has something of the new match, an older one at its path is left alone.
    draft: Option<Draft>,
    encoder: Encoder,
    limits: Limits,
}

impl Reel {
    /// With an `earlier` replay, starts as a copy of all that is whole in it, and gives that too.
    pub fn create(
        path: &Path,
        earlier: Option<&Path>,
        limits: Limits,
    ) -> Result<(Self, Option<Replay>)> {
        let failed = |cause| unwritten(path, &refusal(cause));
        let draft = Draft::beside(path).map_err(failed)?;
        let mut file = BufWriter::new(draft.file().try_clone().map_err(failed)?);
        let copy = |earlier| {
            read(earlier, |mut bytes| {
                let replay = Replay::from_source(
                    source(bytes.get_ref().try_clone().map_err(refusal)?),
                    "",
                    &limits,
                )?;
                bytes.rewind().map_err(refusal)?;
                io::copy(&mut bytes.take(replay.end().offset), &mut file).map_err(failed)?;
                Ok(replay)
            })
        };
        let earlier = earlier.map(copy).transpose()?;
        let encoder = earlier.as_ref().map_or_else(Encoder::new, |it| Encoder::resume(it.end()));
        Ok((Self { path: path.into(), file, draft: Some(draft), encoder, limits }, earlier))
    }

    /// Carries out an order that comes before any of the match is written.
    pub fn prepare(&mut self, order: Order) -> Result<()> {
        self.obey(order).map(drop).map_err(|cause| unwritten(&self.path, &cause))
    }

    /// Carries out orders until the last, and gives the file's last entry. Whenever `next` is told
    /// that it may wait, all before has been handed to the system.
    pub fn run(mut self, mut next: impl FnMut(bool) -> Option<Order>) -> Result<Option<Version>> {
        let outcome = loop {
            let order = match next(false) {
                Some(order) => Ok(order),
                None => self.file.flush().map_err(refusal).and_then(|()| {
                    next(true).ok_or_else(|| error!(FileFailed, "the disk could not keep up"))
                }),
            };
            match order.and_then(|order| self.obey(order)) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(None)) if self.draft.is_some() => break Ok(None),
                Ok(ControlFlow::Break(last)) => {
                    break self.finish().map(|()| last).map_err(refusal);
                }
                Err(cause) => break Err(cause),
            }
        };
        outcome.map_err(|cause| unwritten(&self.path, &cause))
    }

    fn obey(&mut self, order: Order) -> Result<ControlFlow<Option<Version>>> {
        let is_of_match = matches!(order, Order::Entry(_) | Order::Keyframe { .. });
        let bytes = match order {
            Order::Head(head) => self.encoder.head(&head)?,
            Order::Entry(recorded) => self.encoder.entry(recorded)?,
            Order::Keyframe { entry, ledger, records, .. } => {
                // The entries before it need not wait while it is compressed.
                self.file.flush().map_err(refusal)?;
                self.encoder.keyframe(&entry, &ledger, &records)?
            }
            Order::Name(member, name) => self.encoder.name(member, name)?,
            Order::Rewind(place) => return self.rewind(place).map(ControlFlow::Continue),
            Order::Finish(last) => return Ok(ControlFlow::Break(last)),
            Order::Refuse(cause) => return Err(cause),
        };
        self.file.write_all(&bytes).map_err(refusal)?;
        if let Some(draft) = self.draft.take_if(|_| is_of_match) {
            self.file.flush().and_then(|()| draft.publish()).map_err(refusal)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn rewind(&mut self, place: Option<Place>) -> Result<()> {
        let file = self.file.flush().and_then(|()| self.file.get_ref().try_clone());
        let end = replay::locate(source(file.map_err(refusal)?), self.limits, place)?;
        let end = end.ok_or_else(|| {
            error!(
                BadArgument,
                "the replay to continue does not lead to the save that was resumed; record this \
                 match without it"
            )
        })?;
        self.encoder = Encoder::resume(end);
        self.file.get_ref().set_len(end.offset).map_err(refusal)?;
        self.file.seek(SeekFrom::Start(end.offset)).map(drop).map_err(refusal)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.file.write_all(&self.encoder.finish())?;
        self.file.flush()?;
        self.draft.take().map_or_else(|| self.file.get_ref().sync_all(), Draft::publish)
    }
}
