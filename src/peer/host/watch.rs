//! The host's judgement of everyone's health, which its heartbeat carries to all.

use std::time::Duration;

use super::{Guest, Host};
use crate::codes::{LoadCause, MemberState};
use crate::config::GAME_STATE_MENU;
use crate::ids::{MemberId, Version};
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
            return MemberState::Disconnected;
        };
        let timings = &cx.config.timings;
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
            _ if cx.now - feed.progress_at >= timings.stall && feed.stage.is_loading() => {
                MemberState::Timeout
            }
            _ => MemberState::Loading,
        }
    }

    fn feed(&self, member: MemberId) -> Option<&Feed> {
        self.running.as_ref()?.fan_out.feeds.get(&member)
    }

    fn health(&self, cx: &Context, member: MemberId) -> Health {
        let state = self.judge(cx, member);
        match self.guests.get(&member) {
            Some(Guest { channel, report, .. }) => {
                let applied = self.feed(member).map_or(Version(0), |feed| feed.applied);
                let ping_ms = channel.pulse.ping_ms();
                Health { state, ping_ms, game_state: report.game_state, applied }
            }
            None => {
                let replica = cx.play.replica().filter(|_| self.running.is_some());
                let applied = replica.map_or(Version(0), |ours| ours.applied_ledger().version);
                Health { state, ping_ms: 0, game_state: cx.game_state, applied }
            }
        }
    }

    /// Tells everyone how everyone is, at each heartbeat and as soon as a state changes.
    pub(super) fn publish_health(&mut self, cx: &mut Context) {
        let is_beat = self.heartbeat.beat(cx.now, &cx.config.timings);
        if is_beat {
            self.send_where(|_| true, Message::Ping(cx.now));
        }
        self.has_health_news =
            self.lobby.present().any(|one| self.judge(cx, one.id) != one.health.state);
        if is_beat || self.has_health_news && cx.now >= self.next_health_news {
            // News comes in bursts of a few, which are not held back.
            let earliest = self.next_health_news.max(cx.now - NEWS_BURST);
            (self.has_health_news, self.next_health_news) = (false, earliest + NEWS_INTERVAL);
            let all = self.lobby.present().map(|one| (one.id, self.health(cx, one.id))).collect();
            self.change(cx, Change::Health(all));
        }
    }
}
