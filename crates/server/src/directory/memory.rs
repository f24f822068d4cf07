//! The directory of a server that runs alone.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use bytes::Bytes;
use instep::time::Time;

use super::{Directory, Entry, LEASE, NODE};

/// It has no clock, so leases run out when any node renews its own.
#[derive(Default, Clone)]
pub struct MemoryDirectory {
    nodes: BTreeMap<String, Lease>,
}

#[derive(Default, Clone)]
struct Lease {
    until: Time,
    entries: BTreeMap<String, Bytes>,
}

impl Directory for MemoryDirectory {
    fn renew(&mut self, now: Time, node: &str, record: &[u8]) -> Result<Vec<Entry>> {
        self.nodes.retain(|_, lease| now < lease.until);
        let before = self.read(NODE);
        let lease = self.nodes.entry(node.into()).or_default();
        lease.until = now + LEASE;
        lease.entries.insert(NODE.into(), Bytes::copy_from_slice(record));
        before
    }

    fn resign(&mut self, node: &str) -> Result<()> {
        self.nodes.remove(node);
        Ok(())
    }

    fn read(&mut self, key: &str) -> Result<Vec<Entry>> {
        let entries = self.nodes.iter().filter_map(|(node, lease)| {
            Some(Entry { node: node.clone().into(), value: lease.entries.get(key)?.clone() })
        });
        Ok(entries.collect())
    }

    fn scan(&mut self, prefix: &str, bytes: usize) -> Result<Vec<Entry>> {
        let mut found = Vec::new();
        for (node, lease) in &self.nodes {
            let mut taken = 0;
            for (key, value) in &lease.entries {
                if key.starts_with(prefix) && taken < bytes {
                    taken += value.len();
                    found.push(Entry { node: node.clone().into(), value: value.clone() });
                }
            }
        }
        Ok(found)
    }

    fn swap(
        &mut self,
        node: &str,
        key: &str,
        seen: &[Entry],
        value: Option<&[u8]>,
    ) -> Result<bool> {
        let is_unchanged = self.read(key)? == seen;
        let entries = &mut self.nodes.get_mut(node).context("the lease has run out")?.entries;
        match value {
            _ if !is_unchanged => None,
            Some(value) => entries.insert(key.into(), Bytes::copy_from_slice(value)),
            None => entries.remove(key),
        };
        Ok(is_unchanged)
    }
}
