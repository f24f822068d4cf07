//! The rig for the Steam platform, on the stand-in.

use std::sync::Arc;
use std::time::Duration;

use instep::platform::Platform;
use instep::time::Time;
use instep::{MemberId, SteamConfig};
use steam_standin::Flavour;

use crate::rig::Rig;
use crate::standin::World;

pub struct SteamRig {
    world: Arc<World>,
    flavour: Flavour,
    is_owner: bool,
    now: Time,
}

impl SteamRig {
    pub fn guest(flavour: Flavour) -> Self {
        Self { world: World::new(), flavour, is_owner: false, now: Time::ZERO }
    }

    pub fn owner(flavour: Flavour) -> Self {
        Self { is_owner: true, ..Self::guest(flavour) }
    }
}

impl Rig for SteamRig {
    fn add(&mut self, identity: Option<MemberId>) -> Box<dyn Platform> {
        let user = identity.map_or_else(|| self.world.add_user("Player"), |id| id.0);
        let mut config = SteamConfig::default();
        config.is_owner = self.is_owner;
        let mut client = self.world.open(user, self.flavour, config);
        client.frame = Some(Duration::from_millis(16));
        Box::new(client)
    }

    fn kill(&mut self, identity: MemberId) {
        self.world.hub.kill(identity.0);
    }

    fn now(&self) -> Time {
        self.now
    }

    fn wait(&mut self, limit: Time) -> Vec<usize> {
        self.now = self.now.max(limit);
        Vec::new()
    }
}
