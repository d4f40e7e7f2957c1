//! The hand-over of poses from the asynchronous runner to its reader.

use isostep_loom_tests::latest;
use loom::thread;

use crate::support::{Meeting, Plain, model};

type Pair = [Plain; 2];

fn set(pair: &mut Pair, value: usize) {
    pair.iter().for_each(|half| half.add(value - half.get()));
}

#[test]
fn a_reader_sees_whole_values_in_order_and_at_last_the_last() {
    model(8, || {
        let (mut writer, mut reader) = latest(Pair::default);
        let writing = thread::spawn(move || {
            (1..=4).for_each(|value| writer.publish(|pair| set(pair, value)))
        });
        let mut seen = 0;
        for _ in 0..3 {
            let [first, second] = reader.read().each_ref().map(Plain::get);
            assert!(first == second && first >= seen);
            seen = first;
        }
        writing.join().unwrap();
        assert_eq!(reader.read()[0].get(), 4);
    });
}

#[test]
fn a_reader_does_not_wait_for_a_writer_that_is_half_way() {
    model(8, || {
        let (mut writer, mut reader) = latest(Pair::default);
        let meetings = std::sync::Arc::new([Meeting::default(), Meeting::default()]);
        let theirs = meetings.clone();
        let writing = thread::spawn(move || {
            writer.publish(|pair| set(pair, 1));
            writer.publish(|pair| {
                pair[0].add(7);
                theirs.iter().for_each(Meeting::attend);
                pair[1].add(7);
            });
        });
        meetings[0].attend();
        assert_eq!(reader.read().each_ref().map(Plain::get), [1, 1]);
        meetings[1].attend();
        writing.join().unwrap();
    });
}
