from training.labels import label_blocks, words_of


def shares(blocks, truth, preferred=()):
    return label_blocks(list(map(words_of, blocks)), words_of(truth), [n in preferred for n in range(len(blocks))])


def test_each_word_of_the_truth_goes_to_one_block():
    sentence = "The exam is on Monday"
    assert shares([sentence, sentence, "", "Home"], sentence, preferred=[1]) == [0, 1, 0, 0]
    assert shares([f"{sentence} and share it with friends"], sentence) == [0.5]


def test_a_common_phrase_is_left_to_the_block_that_it_belongs_to():
    assert shares(["Log in to see what is new on the site for the members", "for the members"], "for the members") == [
        0,
        1,
    ]


def test_a_short_block_must_stand_near_its_neighbours():
    blocks = ["Fees", *["menu"] * 11, "Fees", "They are due in May"]
    found = shares(blocks, "Fees. They are due in May")
    assert (found[0], found[12]) == (0, 1)
