//! The host's judgement of everyone's health, which its heartbeat carries to all.

use std::time::Duration;

use super::{Guest, Host};
use crate::codes::{LoadCause, MemberState};
use crate::config::GAME_STATE_MENU;
use crate::ids::{MemberId, Version};
use crate::lobby::Member;
use crate::peer::context::Context;
use crate::sequence::{Feed, FeedStage, Replica};
use crate::wire::{Change, Health, Message};

/// Bounds what a member whose state flickers can make us send to all.
const NEWS_INTERVAL: Duration = Duration::from_millis(100);
const NEWS_BURST: Duration = Duration::from_secs(1);

impl Host {
    /// A member's state. Being behind is no fault, and nor is a game that is busy for a while.
    pub(super) fn judge(&self, cx: &Context, member: MemberId) -> MemberState {
        if member == cx.id {
            return match cx.play.replica().is_some_and(Replica::is_loading) {
                _ if cx.is_stalled() => MemberState::Timeout,
                true => MemberState::Loading,
                false => MemberState::Ok,
            };
        }
        let Some(Guest { channel, report, .. }) = self.guests.get(&member) else {
            return match self.lobby.member(member).map(|listed| listed.health.state) {
                Some(state) if self.expected.contains_key(&member) => state,
                None | Some(MemberState::Left) => MemberState::Left,
                _ if self.lobby.is_banned(member) => MemberState::Left,
                _ => MemberState::Disconnected,
            };
        };
        let timeouts = &cx.config.timeouts;
        if channel.is_silent(cx) || report.stalled {
            return MemberState::Timeout;
        }
        let Some(feed) = self.feed(member) else { return MemberState::Ok };
        match feed.stage {
            FeedStage::Quit => MemberState::Left,
            FeedStage::Finished => MemberState::Ok,
            FeedStage::Running if report.game_state == GAME_STATE_MENU => MemberState::Disconnected,
            FeedStage::Running => MemberState::Ok,
            FeedStage::Stopped(LoadCause::Repair) => MemberState::Error,
            _ if cx.now - feed.progress_at >= timeouts.stall && feed.stage.is_loading() => {
                MemberState::Timeout
            }
            _ => MemberState::Loading,
        }
    }

    fn feed(&self, member: MemberId) -> Option<&Feed> {
        self.running.as_ref()?.fan_out.feeds.get(&member)
    }

    fn health(&self, cx: &Context, member: &Member) -> Health {
        let unwell = self.unwell.get(&member.id).map_or(Duration::ZERO, |&since| cx.now - since);
        let unwell_ms = unwell.as_millis().try_into().unwrap_or(u32::MAX);
        let health = Health { state: self.judge(cx, member.id), unwell_ms, ..member.health };
        match self.guests.get(&member.id) {
            Some(Guest { channel, report, .. }) => Health {
                ping_ms: channel.pulse.ping_ms(),
                game_state: report.game_state,
                applied: self.feed(member.id).map_or(Version(0), |feed| feed.applied),
                ..health
            },
            None if member.id == cx.id => {
                let replica = cx.play.replica().filter(|_| self.running.is_some());
                let applied = replica.map_or(Version(0), |ours| ours.applied_ledger().version);
                Health { ping_ms: 0, game_state: cx.game_state, applied, ..health }
            }
            None => health,
        }
    }

    /// Tells everyone how everyone is, at each heartbeat and as soon as a state changes.
    pub(super) fn publish_health(&mut self, cx: &mut Context) {
        let is_beat = self.heartbeat.beat(cx.now, &cx.config.timeouts);
        if is_beat {
            self.send_where(|_| true, Message::Ping(cx.now));
            if cx.turn_timer.read(cx.now).is_some() {
                self.tell_time(cx);
            }
        }
        self.has_health_news = false;
        self.unwell.retain(|&id, _| self.lobby.is_listed(id));
        for member in &self.lobby.members {
            let state = self.judge(cx, member.id);
            self.has_health_news |= state != member.health.state;
            match state {
                MemberState::Ok | MemberState::Loading => _ = self.unwell.remove(&member.id),
                _ => _ = self.unwell.entry(member.id).or_insert(cx.now),
            }
        }
        if is_beat || self.has_health_news && cx.now >= self.next_health_news {
            // News comes in bursts of a few, which are not held back.
            let earliest = self.next_health_news.max(cx.now - NEWS_BURST);
            (self.has_health_news, self.next_health_news) = (false, earliest + NEWS_INTERVAL);
            let all = self.lobby.members.iter().map(|one| (one.id, self.health(cx, one))).collect();
            self.change(cx, Change::Health(all));
        }
    }
}
