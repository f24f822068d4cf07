//! Chat and the game's own messages, which all pass through the host.

use super::Host;
use crate::error::{Result, error};
use crate::ids::MemberId;
use crate::link::Lane;
use crate::peer::channel::heard;
use crate::peer::context::Context;
use crate::wire::{Audience, Message, Talk, ToMember};

impl Host {
    /// Sends the host's own talk, unless a link that it is for has no room.
    pub fn talk(&mut self, cx: &mut Context, audience: Audience, talk: Talk) -> Result<()> {
        let hears = listeners(cx.id, cx.id, audience, &talk);
        let busy =
            self.guests.iter().find(|(id, guest)| hears(**id) && guest.channel.outbox.is_busy());
        if let Some((id, _)) = busy.filter(|_| talk.lane() == Lane::Control) {
            return Err(error!(
                Busy,
                "the link to member {id} has not yet taken the earlier messages; try again later"
            ));
        }
        self.relay(cx, cx.id, audience, talk);
        Ok(())
    }

    pub(super) fn relay(
        &mut self,
        cx: &mut Context,
        from: MemberId,
        audience: Audience,
        talk: Talk,
    ) {
        let hears = listeners(cx.id, from, audience, &talk);
        if hears(cx.id) {
            cx.events.push(heard(from, talk.clone()));
        }
        let message = Message::from(ToMember::Talk(from, talk));
        if from != cx.id || message.lane() != Lane::Control {
            return self.send_where(hears, message);
        }
        let bytes = message.encode();
        for (_, guest) in self.guests.iter_mut().filter(|(id, _)| hears(**id)) {
            guest.channel.outbox.push_own_talk(bytes.clone());
        }
    }
}

fn listeners(
    host: MemberId,
    from: MemberId,
    audience: Audience,
    talk: &Talk,
) -> impl Fn(MemberId) -> bool + use<> {
    // A chat line is for everyone and comes back to its sender, so that all see one order.
    let is_chat = matches!(talk, Talk::Chat(_));
    move |member| match audience {
        _ if is_chat => true,
        Audience::Host => member == host,
        Audience::Others => member != from,
        Audience::One(one) => member == one,
    }
}
