//! The node's key: it signs gate tokens, and encrypts what must not lie open in the store.

use agent_spi::{Error, Result};
use anyhow::Context;
use base64::prelude::*;
use chacha20poly1305::{XChaCha20Poly1305, aead::Aead};
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use std::path::Path;

#[derive(Clone)]
pub struct Key([u8; 32]);

/// An encrypted value: base64 of the nonce and the ciphertext.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sealed(pub String);

impl Key {
    pub fn read(data_dir: &Path) -> anyhow::Result<Self> {
        let path = data_dir.join("key");
        let text = std::fs::read_to_string(&path)
            .with_context(|| format!("the node's key {} cannot be read", path.display()))?;
        anyhow::ensure!(text.trim().len() >= 64, "the node's key {} is damaged", path.display());
        Ok(Self(Sha256::digest(text.trim()).into()))
    }

    fn derive(&self, purpose: &str, subject: &str) -> [u8; 32] {
        let mac = Hmac::<Sha256>::new_from_slice(&self.0).expect("HMAC takes a key of any length");
        mac.chain_update(purpose).chain_update([0]).chain_update(subject).finalize().into_bytes().into()
    }

    /// A token that only this key can make, and that serves one purpose and one subject.
    pub fn sign(&self, purpose: &str, subject: &str) -> String {
        hex::encode(&self.derive(purpose, subject)[..20])
    }

    /// The token in a gate's link.
    pub fn gate_token(&self, confirm_id: &str) -> String {
        self.sign("gate", confirm_id)
    }

    pub fn seal(&self, value: &impl Serialize) -> Result<Sealed> {
        let [nonce @ .., _, _, _, _, _, _, _, _] = self.derive("nonce", &uuid::Uuid::new_v4().to_string());
        let json = serde_json::to_vec(value).map_err(Error::internal)?;
        let sealed = self.cipher().encrypt(&nonce.into(), json.as_slice()).map_err(Error::internal)?;
        Ok(Sealed(BASE64_STANDARD.encode([&nonce[..], &sealed].concat())))
    }

    pub fn unseal<T: DeserializeOwned>(&self, sealed: &Sealed) -> Result<T> {
        let open = || {
            let bytes = BASE64_STANDARD.decode(&sealed.0).ok()?;
            let (nonce, sealed) = bytes.split_first_chunk::<24>()?;
            serde_json::from_slice(&self.cipher().decrypt(&(*nonce).into(), sealed).ok()?).ok()
        };
        open().ok_or_else(|| Error::internal("an encrypted record is damaged, or was written under another key"))
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&self.derive("seal", "").into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_opens_a_sealed_value() {
        let sealed = Key([1; 32]).seal(&"会话").unwrap();
        assert_eq!(Key([1; 32]).unseal::<String>(&sealed).unwrap(), "会话");
        assert!(Key([2; 32]).unseal::<String>(&sealed).is_err());
        assert_ne!(sealed.0, Key([1; 32]).seal(&"会话").unwrap().0);
    }
}
