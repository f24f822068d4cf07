//! How members come into the host's lobby, and how they go.

use std::collections::BTreeSet;

use super::recalls::Recalls;
use super::{Guest, Host};
use crate::action_log::Roster;
use crate::codes::{LoadCause, Reason};
use crate::config::MAX_MEMBERS;
use crate::error::{Result, ensure};
use crate::event::Event;
use crate::health::Allowance;
use crate::ids::MemberId;
use crate::link::{Contact, Ending, Lane};
use crate::lobby::admission::{self, Parties};
use crate::peer::context::{Context, Play, Standing};
use crate::peer::sides::Side;
use crate::recovery::Inquiries;
use crate::wire::{Application, Change, Footing, Message, Report, ToMember};

impl Host {
    pub(super) fn handle_connected(&mut self, cx: &mut Context, id: MemberId, contact: Contact) {
        if let Err(refusal) = self.sides.handle_connected(cx, &self.lobby, (id, contact)) {
            cx.events.push(Event::MemberRefused(id, refusal));
        }
    }

    pub(super) fn handle_side_message(
        &mut self,
        cx: &mut Context,
        from: MemberId,
        message: Message,
    ) -> Result<(), Ending> {
        match self.sides.handle_message(cx, &self.lobby, (from, message))? {
            // We have won without it.
            None | Some(Message::Handover(..)) => Ok(()),
            // It may be left over from an older link's lane.
            Some(other) if other.lane() == Lane::Unreliable => Ok(()),
            Some(hello) => {
                let parties = Parties { host: cx.id, applicant: from };
                let application = admission::check(hello, &cx.config, &self.lobby.terms, parties)?;
                self.check_room(cx, from)?;
                self.admit(cx, from, application);
                Ok(())
            }
        }
    }

    /// A seat keeps its holder's place in the lobby, however long the holder is away.
    fn check_room(&self, cx: &Context, applicant: MemberId) -> Result<(), Ending> {
        let is_playing = self.running.is_some() || matches!(cx.play, Play::Opening(_));
        let has_seat = cx.has_seat(applicant);
        if is_playing
            && !has_seat
            && !self.lobby.is_listed(applicant)
            && !self.lobby.terms.late_join
        {
            return Err(Ending::new(
                Reason::MatchRunning,
                "the lobby's match has already started; a player who returns needs the identity that it had",
            ));
        }

        let mut places: BTreeSet<_> = self.lobby.present().map(|member| member.id).collect();
        let mut limit = MAX_MEMBERS;
        if !has_seat {
            let holders = cx.roster().into_iter().flat_map(Roster::holders);
            places.extend(holders.filter(|&holder| !self.lobby.is_banned(holder)));
            limit = self.lobby.max_members;
        }
        match self.lobby.is_present(applicant) || places.len() < limit as usize {
            true => Ok(()),
            false => Err(Ending::new(Reason::LobbyFull, format_args!("the lobby holds {limit}"))),
        }
    }

    fn admit(&mut self, cx: &mut Context, id: MemberId, application: Application) {
        let Some(Side { mut channel, contact, .. }) = self.sides.take(id) else { return };
        self.missing.remove(&id);
        if self.expected.remove(&id).is_none() {
            self.change(cx, Change::Joined(id, application.name, contact));
        }
        let footing = self.seat_applicant(cx, id, application.held);
        let welcome = self.lobby.welcome(footing, self.last_request(cx, id));
        channel.outbox.push(ToMember::Welcome(Box::new(welcome)));
        channel.outbox.push(ToMember::Clock(cx.turn_timer.read(cx.now)));

        let allowance = Allowance::for_receiving(&cx.config);
        let (report, inquiries) = (Report::default(), Inquiries::default());
        let recalls = Recalls::default();
        self.guests.insert(id, Guest { channel, allowance, report, inquiries, recalls });
        self.send_due_checkpoints(cx);
        // A joiner is told with its checkpoint.
        if self.running.is_some()
            && cx.standing != Standing::Starting
            && footing != Footing::Checkpoint(LoadCause::Join)
        {
            self.send(id, ToMember::Play(self.lobby.match_id));
        }
    }

    pub(super) fn handle_closed(&mut self, cx: &mut Context, member: MemberId, mut ending: Ending) {
        // The reason is the member's word. It cannot claim what only a host decides.
        if matches!(
            ending.reason,
            Reason::Kicked | Reason::Banned | Reason::Disbanded | Reason::HostLeft
        ) {
            ending.reason = Reason::Left;
        }
        self.sides.handle_gone(member);
        if let Some(guest) = self.guests.remove(&member) {
            self.forget(cx, member, Some(guest.inquiries), ending);
        }
    }

    /// Closes the link of an applicant or a member, and tells both games why.
    pub(super) fn dismiss(&mut self, cx: &mut Context, who: MemberId, ending: Ending) {
        if self.sides.close(cx, who, ending.clone()) {
            cx.events.push(Event::MemberRefused(who, ending.clone()));
        }
        if let Some(guest) = self.guests.remove(&who) {
            cx.close(guest.channel.outbox, ending.clone());
            self.forget(cx, who, Some(guest.inquiries), ending);
        } else if self.expected.remove(&who).is_some() {
            self.forget(cx, who, None, ending);
        }
    }

    pub(super) fn forget(
        &mut self,
        cx: &mut Context,
        member: MemberId,
        inquiries: Option<Inquiries>,
        ending: Ending,
    ) {
        self.forget_requests(cx, member);
        for finding in inquiries.into_iter().flat_map(Inquiries::abandon) {
            cx.file_report(&self.lobby, member, finding);
        }
        if ending.is_loss() {
            self.missing.insert(member, cx.now);
        }
        if let Some(running) = &mut self.running {
            running.remove(member, ending.is_loss() && cx.has_seat(member));
        }
        self.change(cx, Change::Left(member, ending));
    }

    pub fn kick(&mut self, cx: &mut Context, member: MemberId) -> Result<()> {
        ensure!(member != cx.id, BadArgument, "the host cannot kick itself; leave or disband");
        ensure!(
            self.lobby.member(member).is_some() || cx.has_seat(member),
            NotFound,
            "member {member} is not in the lobby"
        );
        self.dismiss(cx, member, Ending::new(Reason::Kicked, "the host removed this player"));
        if !self.lobby.is_banned(member) {
            self.change(cx, Change::Banned(member));
        }
        Ok(())
    }

    pub(super) fn close_lost_links(&mut self, cx: &mut Context) {
        for (stranger, ending) in self.sides.close_idle(cx, false) {
            cx.events.push(Event::MemberRefused(stranger, ending));
        }
        let overdue: Vec<_> = self.expected.extract_if(.., |_, due| cx.now >= *due).collect();
        for (member, _) in overdue {
            let ending =
                Ending::new(Reason::TimedOut, "it did not follow the lobby to its new host");
            self.forget(cx, member, None, ending);
        }

        let lost = self.guests.iter_mut();
        let lost = lost.filter_map(|(&id, guest)| Some((id, guest.channel.check(cx).err()?)));
        let mut gone: Vec<_> = lost.collect();
        // Each would pin a packed checkpoint for as long as it kept its link.
        let stuck =
            self.running.iter().flat_map(|running| running.fan_out.open()).filter(|(_, feed)| {
                feed.stage.is_in_transit()
                    && cx.listened_at - feed.progress_at >= cx.config.timeouts.stall
            });
        gone.extend(
            stuck.map(|(id, _)| (id, Ending::new(Reason::TimedOut, "its download stopped"))),
        );
        for (who, ending) in gone {
            self.dismiss(cx, who, ending);
        }
    }
}
