//! Where a value sits in a document, as a JSON Pointer or as the field path that people read.

use std::fmt::{self, Write};

use super::{Json, Text};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Key(Text),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<Step>);

impl Step {
    pub fn child<'a>(&self, parent: &'a Json) -> Option<&'a Json> {
        match (self, parent) {
            (Step::Key(key), Json::Map(map)) => map.get(key),
            (Step::Index(index), Json::List(items)) => items.get(*index),
            _ => None,
        }
    }
}

impl Path {
    pub fn key(&self, key: &str) -> Path {
        self.then(Step::Key(key.into()))
    }

    pub fn index(&self, index: usize) -> Path {
        self.then(Step::Index(index))
    }

    fn then(&self, step: Step) -> Path {
        Path(self.0.iter().cloned().chain([step]).collect())
    }

    /// The RFC 6901 form: `/spec/containers/0/image`.
    pub fn pointer(&self) -> String {
        let mut pointer = String::with_capacity(64);
        for step in &self.0 {
            pointer.push('/');
            match step {
                Step::Key(key) if key.contains(['~', '/']) => {
                    pointer.push_str(&key.replace('~', "~0").replace('/', "~1"))
                }
                Step::Key(key) => pointer.push_str(key),
                Step::Index(index) => pointer.push_str(&index.to_string()),
            }
        }
        pointer
    }
}

/// The form of Kubernetes' own messages: `spec.containers[0].image`, `metadata.labels[a.b/c]`.
impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(formatter, "[{index}]")?,
                Step::Key(key) if key.contains(['.', '/']) => write!(formatter, "[{key}]")?,
                Step::Key(key) => {
                    if position > 0 {
                        formatter.write_char('.')?;
                    }
                    formatter.write_str(key)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_escape_awkward_keys() {
        let path = Path::default().key("items").index(2).key("labels").key("a.io/b~c");
        assert_eq!(path.pointer(), "/items/2/labels/a.io~1b~0c");
        assert_eq!(path.to_string(), "items[2].labels[a.io/b~c]");
    }
}
