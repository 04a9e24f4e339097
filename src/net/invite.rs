//! The host's keys, and the invites that let a guest find it, know it and take a seat.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use model::SideId;
use ring::digest::{SHA256, digest};
use ring::rand::{self, SystemRandom};
use scenario::Readers;
use serde::{Deserialize, Serialize};
use store::{FileKind, Packed, StoreError, envelope};

const SCHEME: &str = "defilade://";

/// The SHA-256 of the host's certificate.
pub type Fingerprint = [u8; 32];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret([u8; 16]);

impl Secret {
    /// Compared by digest, so that the time taken tells nothing of either.
    pub fn is(&self, other: &Secret) -> bool {
        fingerprint(&self.0) == fingerprint(&other.0)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Keys {
    #[serde(with = "serde_bytes")]
    pub(crate) certificate: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub(crate) private_key: Vec<u8>,
    pub(crate) secrets: [Secret; 2],
}

/// With the port that the invites name.
#[derive(Serialize, Deserialize)]
struct StoredKeys {
    keys: Keys,
    port: u16,
}

impl Keys {
    /// Those of the invites that have been given out, with their port, or else fresh ones.
    pub fn stored_or_fresh(path: Option<&Path>) -> anyhow::Result<(Keys, Option<u16>)> {
        let Some(path) = path.filter(|path| path.exists()) else { return Ok((Keys::fresh()?, None)) };
        let stored = envelope::read(path, FileKind::Match).and_then(|body| body.value());
        let StoredKeys { keys, port } = stored.map_err(|fault| fault.in_file(path))?;
        Ok((keys, Some(port)))
    }

    pub fn store(&self, path: &Path, port: u16) -> Result<(), StoreError> {
        let body = Packed::of(&StoredKeys { keys: self.clone(), port });
        envelope::write_for(Readers::Owner, path, FileKind::Match, &body).map_err(|fault| fault.in_file(path))
    }

    pub fn fresh() -> anyhow::Result<Keys> {
        let made = rcgen::generate_simple_self_signed(["defilade".to_owned()])?;
        Ok(Keys {
            certificate: made.cert.der().to_vec(),
            private_key: made.signing_key.serialize_der(),
            secrets: [Secret(random()), Secret(random())],
        })
    }

    /// `address` is the host's as the guest reaches it, with its port, or several such with commas between.
    pub fn invite(&self, address: &str, side: SideId) -> Invite {
        Invite {
            address: address.to_owned(),
            fingerprint: fingerprint(&self.certificate),
            secret: self.secrets[side],
        }
    }
}

pub fn fingerprint(bytes: &[u8]) -> Fingerprint {
    digest(&SHA256, bytes).as_ref().try_into().expect("SHA-256 has 32 bytes")
}

fn random<const N: usize>() -> [u8; N] {
    rand::generate(&SystemRandom::new()).expect("the system gives random numbers").expose()
}

#[derive(Clone, Debug)]
pub struct Invite {
    pub address: String,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) secret: Secret,
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{SCHEME}{}/{}/{}", self.address, hex::encode(self.fingerprint), hex::encode(self.secret.0))
    }
}

impl FromStr for Invite {
    type Err = &'static str;

    /// Mail and chat programs wrap long lines, and people copy the marks round them.
    fn from_str(text: &str) -> Result<Invite, Self::Err> {
        let text: String = text.chars().filter(char::is_ascii_graphic).collect::<String>().to_lowercase();
        let (_, rest) =
            text.split_once(SCHEME).ok_or("this is not an invite: one begins with defilade://")?;
        let read = || {
            let rest = rest.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric());
            let [address, fingerprint, secret] = rest.split('/').collect::<Vec<_>>()[..] else { return None };
            address.rsplit_once(':')?.1.parse::<u16>().ok()?;
            Some(Invite {
                address: address.to_owned(),
                fingerprint: hex::decode(fingerprint).ok()?.try_into().ok()?,
                secret: Secret(hex::decode(secret).ok()?.try_into().ok()?),
            })
        };
        read().ok_or("this invite is cut short or altered: copy all of it again")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_survives_being_pasted_and_a_cut_one_is_refused() {
        let text = Keys::fresh().unwrap().invite("[::1]:7685", SideId::Second).to_string();
        let (head, tail) = text.split_at(60);
        for pasted in [format!("\u{feff} {head}\r\n{tail}\n"), format!("“{}”.", text.to_uppercase())] {
            assert_eq!(pasted.parse::<Invite>().unwrap().to_string(), text);
        }
        assert!(text[..text.len() - 2].parse::<Invite>().unwrap_err().contains("cut short"));
        assert!("hello".parse::<Invite>().unwrap_err().contains("not an invite"));
    }
}
