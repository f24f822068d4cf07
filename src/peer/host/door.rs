//! How members come into the host's lobby, and how they go.

use std::time::Duration;

use super::{Guest, Host};
use crate::action_log::Body;
use crate::codes::Reason;
use crate::config::MAX_MEMBERS;
use crate::error::{Result, ensure};
use crate::event::Event;
use crate::health::Allowance;
use crate::ids::MemberId;
use crate::link::{Command, Ending};
use crate::lobby::admission::{self, Parties};
use crate::peer::channel::Channel;
use crate::peer::context::{Context, Play};
use crate::wire::{Change, Message, Report, ToMember};

/// How long a link may stay open with no hello.
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_APPLICANTS: usize = 2 * MAX_MEMBERS as usize;

impl Host {
    pub(super) fn handle_connected(&mut self, cx: &mut Context, applicant: MemberId) {
        self.applicants.insert(applicant, cx.now + HELLO_TIMEOUT);
        if applicant == cx.id {
            let detail = "the joiner has the host's own identity; give each its own";
            self.dismiss(cx, applicant, Ending::new(Reason::WrongIdentity, detail));
        } else if self.applicants.len() > MAX_APPLICANTS {
            self.dismiss(
                cx,
                applicant,
                Ending::new(Reason::LobbyFull, "too many are joining at once"),
            );
        }
    }

    pub(super) fn handle_hello(
        &mut self,
        cx: &mut Context,
        applicant: MemberId,
        hello: Message,
    ) -> Result<(), Ending> {
        if !self.applicants.contains_key(&applicant) {
            return Ok(());
        }
        let parties = Parties { host: cx.id, applicant };
        let name = admission::check(hello, &cx.config, &self.terms, parties)?;
        if self.running.is_some() || matches!(cx.play, Play::Opening(_)) {
            return Err(Ending::new(Reason::MatchRunning, "the lobby's match has already started"));
        }
        let limit = self.terms.max_members;
        if self.lobby.members.len() >= limit as usize {
            return Err(Ending::new(Reason::LobbyFull, format_args!("the lobby holds {limit}")));
        }

        self.applicants.remove(&applicant);
        self.change(cx, Change::Joined(applicant, name));
        let mut channel = Channel::new(applicant, cx.now);
        channel.outbox.push(ToMember::Welcome(Box::new(self.lobby.welcome())));
        let allowance = Allowance::for_receiving(&cx.config);
        self.guests.insert(applicant, Guest { channel, allowance, report: Report::default() });
        Ok(())
    }

    pub(super) fn handle_closed(&mut self, cx: &mut Context, member: MemberId, mut ending: Ending) {
        // The reason is the member's word. It cannot claim what only a host decides.
        if matches!(
            ending.reason,
            Reason::Kicked | Reason::Banned | Reason::Disbanded | Reason::HostLeft
        ) {
            ending.reason = Reason::Left;
        }
        self.applicants.remove(&member);
        if self.guests.remove(&member).is_some() {
            self.forget(cx, member, ending);
        }
    }

    /// Closes the link of an applicant or a member, and tells both games why.
    pub(super) fn dismiss(&mut self, cx: &mut Context, who: MemberId, ending: Ending) {
        if self.applicants.remove(&who).is_some() {
            cx.commands.push_back(Command::Close(who, ending.clone()));
            cx.events.push(Event::MemberRefused(who, ending));
        } else if let Some(guest) = self.guests.remove(&who) {
            cx.closing.push(guest.channel.outbox);
            cx.commands.push_back(Command::Close(who, ending.clone()));
            self.forget(cx, who, ending);
        }
    }

    fn forget(&mut self, cx: &mut Context, member: MemberId, ending: Ending) {
        self.inbox.forget(member);
        if let Some(running) = &mut self.running {
            running.remove(member);
        }
        self.change(cx, Change::Left(member, ending));
    }

    pub fn kick(&mut self, cx: &mut Context, member: MemberId) -> Result<()> {
        ensure!(member != cx.id, BadArgument, "the host cannot kick itself; leave or disband");
        ensure!(
            self.lobby.member(member).is_some(),
            NotFound,
            "member {member} is not in the lobby"
        );
        self.dismiss(cx, member, Ending::new(Reason::Kicked, "the host removed this player"));
        if !self.terms.bans.contains(&member) {
            self.terms.ban(member);
            if let Some(running) = &mut self.running {
                running.unlogged.push_back(Body::Ban(member));
            }
            self.tell_admitted(cx);
        }
        Ok(())
    }

    /// Those who dropped out of the running match still count, unless they were kicked.
    pub(super) fn tell_admitted(&self, cx: &mut Context) {
        let listed = self.lobby.members.iter().map(|member| member.id);
        cx.commands
            .push_back(Command::Admit(listed.filter(|id| !self.terms.bans.contains(id)).collect()));
    }

    pub(super) fn close_lost_links(&mut self, cx: &mut Context) {
        let mute = self.applicants.iter().filter(|(_, deadline)| cx.now >= **deadline);
        let mute = mute.map(|(&id, _)| (id, Ending::new(Reason::TimedOut, "no hello came")));
        let lost = self.guests.iter_mut();
        let lost = lost.filter_map(|(&id, guest)| Some((id, guest.channel.check(cx).err()?)));
        let mut gone: Vec<_> = mute.chain(lost).collect();
        // Each would pin a packed checkpoint for as long as it kept its link.
        let stuck =
            self.running.iter().flat_map(|running| running.fan_out.open()).filter(|(_, feed)| {
                feed.stage.is_in_transit()
                    && cx.listened_at - feed.progress_at >= cx.config.timings.stall
            });
        gone.extend(
            stuck.map(|(id, _)| (id, Ending::new(Reason::TimedOut, "its download stopped"))),
        );
        for (who, ending) in gone {
            self.dismiss(cx, who, ending);
        }
    }
}
