//! Who may come in.

use std::collections::BTreeSet;

use blake3::Hash;

use super::LobbyOptions;
use crate::codec;
use crate::codes::Reason;
use crate::config::{Config, MAX_MEMBERS};
use crate::error::{Result, check_size, ensure};
use crate::ids::{MatchId, MemberId};
use crate::link::Ending;
use crate::typed;
use crate::wire::{Admission, Application, Held, Message, PROTOCOL_VERSION};

const MAX_PASSWORD_BYTES: usize = 1024;

/// The two ends of a link, as the platform proved them.
#[derive(Clone, Copy)]
pub struct Parties {
    pub host: MemberId,
    pub applicant: MemberId,
}

/// A new lobby's terms.
pub(crate) fn terms(config: &Config, options: &LobbyOptions) -> Result<Admission> {
    let max_members = options.max_members;
    ensure!(max_members > 0, BadArgument, "a lobby needs room for its host");
    ensure!(
        max_members <= MAX_MEMBERS,
        LimitExceeded,
        "a lobby for {max_members} is past the limit of {MAX_MEMBERS} members"
    );
    let key = password_key(config, &options.password)?;
    let password_key = (!typed::trim(&options.password).is_empty()).then_some(key);
    Ok(Admission {
        max_members,
        late_join: options.late_join,
        password_key,
        bans: Default::default(),
    })
}

pub(crate) fn password_key(config: &Config, password: &str) -> Result<Hash> {
    check_size("the password", password.len(), MAX_PASSWORD_BYTES)?;
    let material = codec::encode(&(&config.game, typed::trim(password)));
    Ok(blake3::derive_key("instep lobby password 1", &material).into())
}

fn password_proof(key: &Hash, parties: Parties) -> Hash {
    let ids = [parties.host, parties.applicant].map(|id| id.0.to_le_bytes());
    blake3::keyed_hash(key.as_bytes(), ids.as_flattened())
}

/// What an applicant sends first.
pub(crate) fn hello(
    config: &Config,
    password_key: &Hash,
    parties: Parties,
    held: Option<(MatchId, Held)>,
) -> Message {
    let application = Application {
        game: config.game.clone(),
        game_version: config.game_version.clone(),
        name: config.player_name.clone(),
        content: config.content_hashes(),
        limits: config.limits,
        password_proof: password_proof(password_key, parties),
        held,
    };
    Message::Hello { protocol: PROTOCOL_VERSION, application: codec::encode(&application) }
}

/// Reads an applicant's first message, and gives its application or the reason to refuse it.
pub(crate) fn check(
    hello: Message,
    config: &Config,
    terms: &Admission,
    parties: Parties,
) -> Result<Application, Ending> {
    let refuse = |reason, detail: String| Err(Ending::new(reason, detail));
    let Message::Hello { protocol, application } = hello else {
        return refuse(Reason::BadMessage, "the first message was not a hello".into());
    };
    if protocol != PROTOCOL_VERSION {
        let detail =
            format!("the host speaks protocol {PROTOCOL_VERSION}, and the joiner {protocol}");
        return refuse(Reason::OtherProtocol, detail);
    }
    if terms.bans.contains(parties.applicant) {
        return refuse(Reason::Banned, "this player was kicked from the lobby".into());
    }

    let theirs: Application = codec::decode(&application)?;
    if theirs.game != config.game {
        let detail = format!("the host runs {:?}, and the joiner {:?}", config.game, theirs.game);
        return refuse(Reason::OtherGame, detail);
    }
    if theirs.game_version != config.game_version {
        let (ours, theirs) = (&config.game_version, &theirs.game_version);
        let detail = format!("the host runs version {ours:?}, and the joiner {theirs:?}");
        return refuse(Reason::OtherVersion, detail);
    }
    if terms.password_key.is_some_and(|key| password_proof(&key, parties) != theirs.password_proof)
    {
        return refuse(Reason::WrongPassword, "the password is wrong or missing".into());
    }
    let differences = differences(config, &theirs);
    if !differences.is_empty() {
        return refuse(Reason::OtherContent, differences.join("; "));
    }
    let name = config.limits.check_name("the name", &theirs.name)?.into();
    Ok(Application { name, ..theirs })
}

fn differences(config: &Config, theirs: &Application) -> Vec<String> {
    let ours = config.content_hashes();
    let names: BTreeSet<_> = ours.keys().chain(theirs.content.keys()).collect();
    let content = names.into_iter().filter_map(|name| {
        let how = match (ours.get(name), theirs.content.get(name)) {
            (ours, theirs) if ours == theirs => return None,
            (None, _) => "is missing on the host",
            (_, None) => "is missing on the joiner",
            _ => "differs",
        };
        Some(format!("{name:?} {how}"))
    });
    let limits = config.limits.table().into_iter().zip(theirs.limits.table());
    let limits = limits.filter(|(ours, theirs)| ours.1 != theirs.1).map(|(ours, theirs)| {
        format!("{} is {} on the host, and {} on the joiner", ours.0, ours.1, theirs.1)
    });
    // More than this would not fit in the detail.
    content.chain(limits).take(32).collect()
}
