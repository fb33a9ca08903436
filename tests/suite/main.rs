//! Tests of the library and the command from the outside. They share one binary, which links once.

#[cfg(feature = "arrow")]
mod arrow;
mod audit;
#[cfg(feature = "cli")]
mod browser;
mod columns;
#[cfg(feature = "cli")]
mod command;
mod containers;
mod damage;
#[cfg(feature = "cli")]
mod docs;
mod documents;
#[cfg(feature = "cli")]
mod doubts;
mod explain;
mod export;
#[cfg(all(feature = "cli", unix))]
mod folders;
#[cfg(feature = "cli")]
mod help;
mod layers;
mod layouts;
#[cfg(feature = "cli")]
mod logs;
#[cfg(all(feature = "cli", unix))]
mod lost_files;
#[cfg(feature = "cli")]
mod mapping;
mod memory;
mod numpy;
mod one_answer;
mod oracle;
mod other_grids;
#[cfg(all(feature = "cli", unix))]
mod outputs;
mod pairing;
#[cfg(feature = "parquet")]
mod parquet;
mod proof;
mod properties;
#[cfg(feature = "cli")]
mod rating_command;
mod reports;
mod samples;
mod score;
#[cfg(feature = "cli")]
mod score_command;
#[cfg(feature = "cli")]
mod score_defaults;
mod sizes;
mod spellings;
mod split;
#[cfg(all(feature = "cli", unix))]
mod stalls;
mod support;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod terminal;
