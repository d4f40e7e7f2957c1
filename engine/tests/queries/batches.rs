//! Many queries at once, in batches and from many threads.

use crate::support::*;
use crate::zoo::zoo;

fn crowd() -> (CollisionWorld, Vec<Query>) {
    let (mut world, draw, zoo) = (CollisionWorld::new(), &mut Draw::new(1), zoo());
    for specimen in zoo.iter().cycle().take(300) {
        let def = specimen.def.clone().rotation(draw.rotation().to_array());
        world.add(draw.within(15.0).to_array(), def).unwrap();
    }
    let queries = (0..700).map(|_| {
        let at = draw.within(15.0);
        draw.query(at)
    });
    (world, queries.collect())
}

#[test]
fn a_batch_on_any_number_of_threads_equals_asking_one_by_one() {
    let (mut world, queries) = crowd();
    let all: Vec<_> = queries.iter().map(|query| world.hits(query)).collect();
    let nearest: Vec<_> = all.iter().map(|hits| hits.first().copied()).collect();
    let any: Vec<_> = nearest.iter().map(Option::is_some).collect();
    assert!((100..600).contains(&nearest.iter().flatten().count()));
    for threads in [1, 2, 3, 8] {
        world.set_threads(threads).unwrap();
        for count in [0, 1, 129, queries.len()] {
            assert_eq!(world.nearest_each(&queries[..count]).unwrap(), nearest[..count]);
            assert_eq!(world.any_each(&queries[..count]).unwrap(), any[..count]);
            assert_eq!(world.all_each(&queries[..count]).unwrap(), all[..count]);
        }
    }
}

#[test]
fn a_batch_names_its_first_bad_query() {
    let (mut world, mut queries) = crowd();
    queries[650] = Query::point([f64::NAN; 3]);
    queries[334] = Query::closest([0, 0, 0], -1);
    queries[333] = Query::ray([0, 0, 0], [0, 0, 0], 1);
    for threads in [1, 4] {
        world.set_threads(threads).unwrap();
        let error = world.nearest_each(&queries).unwrap_err();
        assert_eq!(error.to_string(), "direction: the value has zero length, in query 333");
        assert_eq!(world.any_each(&queries), Err(error.clone()));
        assert_eq!(world.all_each(&queries), Err(error));
    }
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn threads_that_race_to_the_first_query_after_a_change_get_the_same_answers() {
    let (mut world, queries) = crowd();
    world.set_threads(2).unwrap();
    let (queries, start) = (&queries[..200], std::sync::Barrier::new(6));
    for turn in 0..4 {
        world.add([turn, 0, 0], ShapeDef::sphere(3)).unwrap();
        let ask = |batch: bool| {
            start.wait();
            if batch {
                return world.nearest_each(queries).unwrap();
            }
            queries.iter().map(|query| world.nearest(query).unwrap()).collect()
        };
        let answers = std::thread::scope(|scope| {
            let threads =
                [0, 1, 2, 3, 4, 5].map(|thread| scope.spawn(move || ask(thread % 2 == 0)));
            threads.map(|thread| thread.join().unwrap())
        });
        let expected = world.nearest_each(queries).unwrap();
        assert!(answers.iter().all(|answer| *answer == expected));
    }
}
