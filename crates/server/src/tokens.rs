//! Checks that the game's own back end has let a client in.

use instep::{Ending, MemberId, Reason};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use serde::de::IgnoredAny;

/// Takes JSON Web Tokens that are signed with HS256, have not expired, and name their bearer.
pub struct Tokens(DecodingKey);

impl Tokens {
    /// The back end has the same secret.
    pub fn new(secret: &[u8]) -> Self {
        Self(DecodingKey::from_secret(secret))
    }

    /// `bearer` has proved its key, so a token is of no use to a thief.
    pub(crate) fn check(&self, token: &str, bearer: MemberId) -> Result<(), Ending> {
        let mut rules = Validation::new(Algorithm::HS256);
        rules.set_required_spec_claims(&["exp", "sub"]);
        (rules.sub, rules.validate_aud, rules.validate_nbf) =
            (Some(bearer.to_string()), false, true);
        let Err(error) = jsonwebtoken::decode::<IgnoredAny>(token, &self.0, &rules) else {
            return Ok(());
        };
        let detail = match error.kind() {
            _ if token.is_empty() => "a login needs a token from the game's back end".into(),
            ErrorKind::ExpiredSignature => "the token has expired".into(),
            ErrorKind::ImmatureSignature => "the token is not valid yet".into(),
            ErrorKind::InvalidSubject => {
                format!("the token's `sub` is not this member, \"{bearer}\"")
            }
            ErrorKind::MissingRequiredClaim(name) => {
                let kind = if name == "sub" { "string" } else { "number" };
                format!("the token has no `{name}` that is a {kind}")
            }
            ErrorKind::InvalidSignature => "the token is signed with another secret".into(),
            _ => "the token is no JSON Web Token that is signed with HS256".into(),
        };
        Err(Ending::new(Reason::BadToken, detail))
    }
}
