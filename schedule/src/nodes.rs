//! The [`nodes!`](crate::nodes) macro, which makes a node's declared sets its only way to the data.

/// Declares the data of a step and the nodes that work on it.
///
/// One list gives both a node's edges and its arguments, so the two cannot disagree. It makes, all
/// `pub(crate)`:
///
/// - `FrameParts<'a>`, always under that name, with a `&'a mut` for each field;
/// - the frame struct, with `new(FrameParts)` and `run(&self, kind, &Tasks)`. `run` calls a node's
///   function with the tasks, then its reads, then its writes, in the order declared. It never
///   waits for a lock: the graph keeps conflicting nodes apart, so a lock that is taken is a bug,
///   and panics. List a field as read or written, not both;
/// - the node enum, with `declare(self) -> NodeDecl`.
///
/// ```
/// use isostep_schedule::{Executor, Graph, Tasks, nodes};
///
/// nodes! {
///     struct Frame { speed: i32, place: i32, trail: Vec<i32> }
///     enum Node {
///         Advance "advance" = advance, reads [speed], writes [place];
///         Record "record" = record, reads [place], writes [trail];
///     }
/// }
///
/// fn advance(_: &Tasks, speed: &i32, place: &mut i32) {
///     *place += speed;
/// }
///
/// fn record(_: &Tasks, place: &i32, trail: &mut Vec<i32>) {
///     trail.push(*place);
/// }
///
/// let program = [Node::Advance, Node::Record, Node::Advance, Node::Record];
/// let graph = Graph::compile(program.map(Node::declare));
/// let (mut speed, mut place, mut trail) = (3, 0, Vec::new());
///
/// let frame = Frame::new(FrameParts { speed: &mut speed, place: &mut place, trail: &mut trail });
/// Executor::with_threads(2)?.run(&graph, true, |kind, tasks| frame.run(kind, tasks));
/// assert_eq!(trail, [3, 6]);
/// # Ok::<(), isostep_schedule::PoolError>(())
/// ```
#[macro_export]
macro_rules! nodes {
    (
        $(#[$frame_meta:meta])*
        struct $frame:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),+ $(,)? }
        $(#[$node_meta:meta])*
        enum $node:ident {
            $(
                $(#[$variant_meta:meta])*
                $variant:ident $name:literal = $run:path,
                reads [$($read:ident),* $(,)?],
                writes [$($write:ident),* $(,)?];
            )+
        }
    ) => {
        /// The borrows that a frame is made from.
        pub(crate) struct FrameParts<'a> {
            $($(#[$field_meta])* pub(crate) $field: &'a mut $type,)+
        }

        $(#[$frame_meta])*
        pub(crate) struct $frame<'a> {
            $($field: $crate::parking_lot::RwLock<&'a mut $type>,)+
        }

        $(#[$node_meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $node {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $node {
            /// This node's entry in a graph.
            pub(crate) fn declare(self) -> $crate::NodeDecl {
                match self {
                    $(Self::$variant => $crate::NodeDecl {
                        name: ::std::string::String::from($name),
                        kind: self as usize,
                        reads: &[$(stringify!($read)),*],
                        writes: &[$(stringify!($write)),*],
                    },)+
                }
            }
        }

        impl<'a> $frame<'a> {
            /// Holds the parts for one run of the graph.
            pub(crate) fn new(parts: FrameParts<'a>) -> Self {
                Self { $($field: $crate::parking_lot::RwLock::new(parts.$field),)+ }
            }

            /// Runs one node on exactly the fields that it declared.
            pub(crate) fn run(&self, kind: usize, tasks: &$crate::Tasks<'_>) {
                match [$($node::$variant),+][kind] {
                    $($node::$variant => $run(
                        tasks,
                        $(&**self.$read.try_read().expect(
                            concat!($name, " reads ", stringify!($read), ", which is in use"),
                        ),)*
                        $(&mut **self.$write.try_write().expect(
                            concat!($name, " writes ", stringify!($write), ", which is in use"),
                        ),)*
                    ),)+
                }
            }
        }
    };
}
