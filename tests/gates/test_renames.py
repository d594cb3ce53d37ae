from laptime.gates.renames import likely_renames


def test_each_new_name_goes_to_the_one_most_like_it():
    gone = ["softmax", "softmax_backward", "relu"]
    new = ["softmax_backward_v2", "fused_softmax", "softplus"]
    assert likely_renames(gone, new) == {
        "softmax": "fused_softmax",
        "softmax_backward": "softmax_backward_v2",
    }


def test_a_common_folder_makes_no_likeness():
    folder = "tests/integration/services"
    assert likely_renames([f"{folder}/cart.js"], [f"{folder}/login.js"]) == {}


def test_thousands_of_like_names_each_find_their_own():
    numbers = [pow(7, n, 10**12 + 39) for n in range(20, 5020)]
    renames = {f"Fused_Mul_fusion_{n}_kernel": f"Fused_Mul_split_{n}_kernel" for n in numbers}
    assert likely_renames(list(renames), list(renames.values())) == renames
