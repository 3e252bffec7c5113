"""Written by tools/coefficients.py. Spaces part the terms, and commas the floats of one term."""

# fmt: off
CONSTANTS = {
    ("exp_doubling", "f32"): (
        "0x1.62e4p-1 0x1.7f7d1cp-20 "
    ),
    ("exp10_doubling", "f32"): (
        "0x1.3442p-2 -0x1.95ec1p-19 "
    ),
    ("half_pi", "f32"): (
        "0x1.921fb6p+0 -0x1.777a5cp-25 -0x1.ee59dap-50 "
    ),
    ("half_pi_from_below", "f32"): (
        "0x1.921fb4p+0 0x1.4442dp-24 0x1.846988p-48 "
    ),
    ("exp2_ln", "f32"): (
        "0x1.62e43p-1 -0x1.05c61p-29 "
    ),
    ("exp10_ln", "f32"): (
        "0x1.26bb1cp+1 -0x1.12aabap-25 "
    ),
    ("log2_factor", "f32"): (
        "0x1.715476p+0 0x1.4ae0cp-26 "
    ),
    ("log10_factor", "f32"): (
        "0x1.bcb7b2p-2 -0x1.5b235ep-27 "
    ),
    ("digamma_zero", "f32"): (
        "0x1.d8b618p-2 -0x1.9d8e3cp-27 "
    ),
    ("log_reciprocals", "f32"): (
        "0x1.3ffffep+0 0x1.2d2d2ap+0 0x1.1c718p+0 0x1.0d7906p+0 0x1p+0 0x1.e79ep-1 0x1.d173e8p-1 0x1.bd3812p-1 "
        "0x1.aaaa44p-1 0x1.99999ap-1 0x1.89d898p-1 0x1.7b4256p-1 0x1.6db682p-1 0x1.611a36p-1 0x1.5833c6p-1 "
        "0x1.4fbcep+0 "
    ),
    ("log_steps", "f32"): (
        "-0x1.c8ff7p-3 -0x1.4cd6a4p-3 -0x1.af8a82p-4 -0x1.a42a8cp-5 0x0p+0 0x1.8fb864p-5 0x1.8667fep-4 0x1.1e3996p-3 "
        "0x1.7566eep-3 0x1.c8ff7ap-3 0x1.0ca946p-2 0x1.334eb6p-2 0x1.588d28p-2 0x1.7c7bf2p-2 0x1.96a022p-2 "
        "-0x1.15a924p-2 "
    ),
    ("log2_reciprocals", "f32"): (
        "0x1.40001cp+0 0x1.2d2d22p+0 0x1.1c71fep+0 0x1.0d7978p+0 0x1p+0 0x1.e79e8cp-1 0x1.d1740ap-1 0x1.bd3756p-1 "
        "0x1.aaaab8p-1 0x1.9999a6p-1 0x1.89d848p-1 0x1.7b428cp-1 0x1.6db71ep-1 0x1.611aa4p-1 0x1.58335p-1 "
        "0x1.4fbd24p+0 "
    ),
    ("log2_steps", "f32"): (
        "-0x1.49a806p-2 -0x1.e02ee4p-3 -0x1.374fap-3 -0x1.2f1fbep-4 0x0p+0 0x1.204fb4p-4 0x1.199d82p-3 0x1.9cf45p-3 "
        "0x1.0d58b6p-2 0x1.49a758p-2 0x1.8399cep-2 0x1.bb5906p-2 0x1.f112aep-2 0x1.127532p-1 0x1.25527ap-1 "
        "-0x1.909594p-2 "
    ),
    ("log10_reciprocals", "f32"): (
        "0x1.400008p+0 0x1.2d2d56p+0 0x1.1c71e2p+0 0x1.0d7972p+0 0x1p+0 0x1.e79ea8p-1 0x1.d17432p-1 0x1.bd3768p-1 "
        "0x1.aaaaaep-1 0x1.99993cp-1 0x1.89d8c8p-1 0x1.7b4236p-1 0x1.6db7p-1 0x1.611a32p-1 0x1.583356p-1 "
        "0x1.4fbc94p+0 "
    ),
    ("log10_steps", "f32"): (
        "-0x1.8cf1bp-4 -0x1.211a9p-4 -0x1.76d9bap-5 -0x1.6cfec8p-6 0x0p+0 0x1.5b27bcp-6 0x1.53180ap-5 0x1.f13e9p-5 "
        "0x1.44538p-4 0x1.8cf31ap-4 0x1.d2b584p-4 0x1.0aeccep-3 0x1.2b44d4p-3 0x1.4a7c08p-3 0x1.6131e2p-3 "
        "-0x1.e25704p-4 "
    ),
    ("short_reciprocals", "f32"): (
        "0x1.4p+0 0x1.3p+0 0x1.2p+0 0x1.1p+0 0x1p+0 0x1.e8p-1 0x1.dp-1 0x1.cp-1 0x1.a8p-1 0x1.98p-1 0x1.88p-1 "
        "0x1.78p-1 0x1.7p-1 0x1.6p-1 0x1.58p-1 0x1.5p+0 "
    ),
    ("pow_steps_high", "f32"): (
        "-0x1.c9p-3 -0x1.5ffp-3 -0x1.e27p-4 -0x1.f0ap-5 0x0p+0 0x1.894p-5 0x1.933p-4 0x1.1178p-3 0x1.824p-3 0x1.d1p-3 "
        "0x1.1178p-2 0x1.3c24p-2 0x1.522cp-2 0x1.7fbp-2 0x1.973cp-2 -0x1.1674p-2 "
    ),
    ("pow_steps_low", "f32"): (
        "0x1.070cacp-20 -0x1.83853cp-18 -0x1.db8abcp-22 -0x1.86008cp-20 0x0p+0 0x1.54294p-18 0x1.797566p-18 "
        "0x1.d044fcp-20 -0x1.f4d572p-18 0x1.bf932ap-18 0x1.d044fcp-19 0x1.277334p-18 -0x1.1f8c76p-18 -0x1.7109fap-20 "
        "-0x1.cbcecap-18 -0x1.cababap-18 "
    ),
    ("exp_doubling", "f64"): (
        "0x1.62e42fefa38p-1 0x1.ef35793c7673p-45 "
    ),
    ("exp10_doubling", "f64"): (
        "0x1.34413509f78p-2 0x1.fef311f12b358p-46 "
    ),
    ("half_pi", "f64"): (
        "0x1.921fb54442d18p+0 0x1.1a62633145c07p-54 -0x1.f1976b7ed8fbcp-110 "
    ),
    ("half_pi_from_below", "f64"): (
        "0x1.921fb54442d18p+0 0x1.1a62633145c06p-54 0x1.c1cd129024e08p-107 "
    ),
    ("exp2_ln", "f64"): (
        "0x1.62e42fefa39efp-1 0x1.abc9e3b39803fp-56 "
    ),
    ("exp10_ln", "f64"): (
        "0x1.26bb1bbb55516p+1 -0x1.f48ad494ea3e9p-53 "
    ),
    ("log2_factor", "f64"): (
        "0x1.71547652b82fep+0 0x1.777d0ffda0d24p-56 "
    ),
    ("log10_factor", "f64"): (
        "0x1.bcb7b1526e50ep-2 0x1.95355baaafad3p-57 "
    ),
    ("digamma_zero", "f64"): (
        "0x1.d8b618d5af8fep-2 0x1.1514854803b2fp-56 "
    ),
    ("exp2_steps", "f64"): (
        "0x1p+0 0x1.0b5586cf9890fp+0 0x1.172b83c7d517bp+0 0x1.2387a6e756238p+0 0x1.306fe0a31b715p+0 "
        "0x1.3dea64c123422p+0 0x1.4bfdad5362a27p+0 0x1.5ab07dd485429p+0 0x1.6a09e667f3bcdp+0 0x1.7a11473eb0187p+0 "
        "0x1.8ace5422aa0dbp+0 0x1.9c49182a3f09p+0 0x1.ae89f995ad3adp+0 0x1.c199bdd85529cp+0 0x1.d5818dcfba487p+0 "
        "0x1.ea4afa2a490dap+0 "
    ),
    ("atan_steps", "f64"): (
        "0x0p+0 0x1.6f61941e4def1p-2 0x1.4978fa3269ee1p-1 0x1.b034f38649c88p-1 0x1.f730bd281f69bp-1 "
        "0x1.14b1dd5f90ce1p+0 0x1.270ef55a53a25p+0 0x1.34f1fbb19eb09p+0 0x1.3fc176b7a856p+0 0x1.4861b4cfbe71p+0 "
        "0x1.4f68dea672617p+0 0x1.553ce48a04765p+0 0x1.5a25052114e6p+0 0x1.5e545b9b1a4c8p+0 0x1.61f06c6a92b89p+0 "
        "0x1.921fb54442d18p+0 "
    ),
    ("log_reciprocals", "f64"): (
        "0x1.3ffffffffffd9p+0 0x1.2d2d2d2d2d2f7p+0 0x1.1c71c71c71c5p+0 0x1.0d79435e50d7ap+0 0x1p+0 "
        "0x1.e79e79e79e797p-1 0x1.d1745d1745d17p-1 0x1.bd37a6f4de987p-1 0x1.aaaaaaaaaaa75p-1 0x1.9999999999966p-1 "
        "0x1.89d89d89d89d7p-1 0x1.7b425ed097b22p-1 0x1.6db6db6db6dbbp-1 0x1.611a7b9611a7ap-1 0x1.5833a15833a3ep-1 "
        "0x1.4fbcda3ac10cbp+0 "
    ),
    ("log_steps", "f64"): (
        "-0x1.c8ff7c79a9928p-3 -0x1.4cd6b9796426ep-3 -0x1.af8e8210a3f77p-4 -0x1.a431d5bcc194ep-5 0x0p+0 "
        "0x1.8fb063ef2c867p-5 0x1.8663f793c46c9p-4 0x1.1e3b825dd06e5p-3 0x1.7565011e49778p-3 0x1.c8ff7c79a9b24p-3 "
        "0x1.0ca937be1b9ep-2 0x1.334e9e47d084cp-2 0x1.588c2d9133484p-2 0x1.7c7b282d0d47p-2 0x1.96a08f115606cp-2 "
        "-0x1.15a912661437ep-2 "
    ),
    ("log2_reciprocals", "f64"): (
        "0x1.4p+0 0x1.2d2d2d2d2d2ep+0 0x1.1c71c71c71c78p+0 0x1.0d79435e50d86p+0 0x1p+0 0x1.e79e79e79e7c5p-1 "
        "0x1.d1745d1745d05p-1 0x1.bd37a6f4de9d9p-1 0x1.aaaaaaaaaaaa4p-1 0x1.9999999999975p-1 0x1.89d89d89d89acp-1 "
        "0x1.7b425ed097b4ap-1 0x1.6db6db6db6dd6p-1 0x1.611a7b9611a66p-1 0x1.5833a15833a36p-1 0x1.4fbcda3ac10e6p+0 "
    ),
    ("log2_steps", "f64"): (
        "-0x1.49a784bcd1b8bp-2 -0x1.e02f51a35ae0cp-3 -0x1.374d65d9e60cfp-3 -0x1.2f1b3bd2f9f2fp-4 0x0p+0 "
        "0x1.20508f547ec24p-4 0x1.199b728cb9d7cp-3 0x1.9cf236bbeb2cbp-3 0x1.0d58e42b1da2ep-2 0x1.49a784bcd1c0fp-2 "
        "0x1.83988d0c1f6b4p-2 0x1.bb59b5fafc53dp-2 0x1.f113baed3055ep-2 0x1.12758696ea542p-1 0x1.2551cb6c2a50bp-1 "
        "-0x1.90944f54d313p-2 "
    ),
    ("log10_reciprocals", "f64"): (
        "0x1.400000000000fp+0 0x1.2d2d2d2d2d2bp+0 0x1.1c71c71c71c54p+0 0x1.0d79435e50d6ep+0 0x1p+0 "
        "0x1.e79e79e79e793p-1 0x1.d1745d1745d3cp-1 0x1.bd37a6f4de9e7p-1 0x1.aaaaaaaaaaab3p-1 0x1.99999999999aep-1 "
        "0x1.89d89d89d89eap-1 0x1.7b425ed097b51p-1 0x1.6db6db6db6d97p-1 0x1.611a7b9611aa5p-1 0x1.5833a15833a07p-1 "
        "0x1.4fbcda3ac10f2p+0 "
    ),
    ("log10_steps", "f64"): (
        "-0x1.8cf183886486p-4 -0x1.21199edc60dbbp-4 -0x1.76d869b029ebbp-5 -0x1.6cf9f8b075aa9p-6 0x0p+0 "
        "0x1.5b2a5ca1f486ep-6 0x1.5316c0a18acb9p-5 0x1.f13c98e835eap-5 0x1.44538de3b27c9p-4 0x1.8cf18388647b4p-4 "
        "0x1.d2b643bc124a5p-4 0x1.0aec6e4a00fcep-3 0x1.2b452cf222548p-3 0x1.4a7b4ea1c2aeap-3 0x1.61311f48241e2p-3 "
        "-0x1.e25878187f9d2p-4 "
    ),
    ("short_reciprocals", "f64"): (
        "0x1.4p+0 0x1.3p+0 0x1.2p+0 0x1.1p+0 0x1p+0 0x1.e8p-1 0x1.dp-1 0x1.cp-1 0x1.a8p-1 0x1.98p-1 0x1.88p-1 "
        "0x1.78p-1 0x1.7p-1 0x1.6p-1 0x1.58p-1 0x1.5p+0 "
    ),
    ("pow_steps_high", "f64"): (
        "-0x1.c8ff7c79aap-3 -0x1.5ff3070a7ap-3 -0x1.e27076e2bp-4 -0x1.f0a30c0118p-5 0x0p+0 0x1.894aa149f8p-5 "
        "0x1.9335e5d594p-4 0x1.1178e8227ep-3 0x1.823c16551ap-3 0x1.d1037f2656p-3 0x1.1178e8227ep-2 0x1.3c25277333p-2 "
        "0x1.522ae0738ap-2 0x1.7fafa3bd81p-2 0x1.973a343135p-2 -0x1.1675cababap-2 "
    ),
    ("pow_steps_low", "f64"): (
        "0x1.7794f689f8434p-45 0x1.8586f183bebf2p-44 0x1.a342c2af0003cp-45 0x1.d599e83368e91p-45 0x0p+0 "
        "0x1.9a19a8be97661p-44 0x1.3115c3abd47dap-45 0x1.1ef78ce2d07f2p-45 0x1.e0ddb9a631e83p-46 "
        "-0x1.84a7e75b6f6e4p-47 0x1.1ef78ce2d07f2p-44 0x1.83b54b606bd5cp-46 0x1.ebe708164c759p-45 "
        "0x1.46fb79bf6d4cbp-44 0x1.ab73b16bf4984p-44 -0x1.8380e731f55c4p-44 "
    ),
}

POLYNOMIALS = {
    ("exp", "f32", "short"): (
        "0x1.fffba6p-1 0x1.0003fp-1 0x1.57cefp-3 0x1.5416e2p-5 "
    ),
    ("exp", "f32", "usual"): (
        "0x1.fffff6p-1 0x1.fffdc6p-2 0x1.555a8p-3 0x1.573a2p-5 0x1.0f9fbap-7 "
    ),
    ("exp2", "f32", "short"): (
        "0x1.62e12cp-1 0x1.ec0374p-3 0x1.c9fc82p-5 0x1.3a03dap-7 "
    ),
    ("exp2", "f32", "usual"): (
        "0x1.62e42ap-1 0x1.ebf9bcp-3 0x1.c6b6a6p-5 0x1.3cea6ap-7 0x1.5bf69ep-10 "
    ),
    ("exp10", "f32", "short"): (
        "0x1.26b89ap+1 0x1.535784p+1 0x1.0653e4p+1 0x1.2abfeap+0 "
    ),
    ("exp10", "f32", "usual"): (
        "0x1.26bb16p+1 0x1.5350d2p+1 0x1.047444p+1 0x1.2d8184p+0 0x1.12b872p-1 "
    ),
    ("inner_exp", "f32", "short"): (
        "0x1.fffba6p-1 0x1.0003fp-1 0x1.57cefp-3 0x1.5416e2p-5 "
    ),
    ("inner_exp", "f32", "usual"): (
        "0x1p+0 0x1.fffff8p-2 0x1.55548ep-3 0x1.555b92p-5 0x1.123bdp-7 0x1.6857f6p-10 "
    ),
    ("log_step", "f32", "short"): (
        "0x1.fffffep-1 -0x1.00180ep-1 0x1.5599bp-2 "
    ),
    ("log_step", "f32", "usual"): (
        "0x1p+0 -0x1.fffffap-2 0x1.55801cp-2 -0x1.004342p-2 "
    ),
    ("log2_step", "f32", "short"): (
        "0x1.715476p+0 -0x1.71772cp-1 0x1.ecbb2p-2 "
    ),
    ("log2_step", "f32", "usual"): (
        "0x1.715476p+0 -0x1.715472p-1 0x1.ecb534p-2 -0x1.71b54p-2 "
    ),
    ("log10_step", "f32", "short"): (
        "0x1.bcb7bp-2 -0x1.bce17cp-3 0x1.28b15cp-3 "
    ),
    ("log10_step", "f32", "usual"): (
        "0x1.bcb7bp-2 -0x1.bcb7acp-3 0x1.28adbp-3 -0x1.bd2d86p-4 "
    ),
    ("pow_step", "f32", "usual"): (
        "0x1.55555p-2 -0x1.0000a8p-2 0x1.9a0c5ep-3 -0x1.4fa09ap-3 "
    ),
    ("exp2_fraction", "f32", "short"): (
        "0x1.62d6c6p-1 0x1.ee244cp-3 0x1.abf8a6p-5 0x1.b7f684p-7 "
    ),
    ("exp2_fraction", "f32", "usual"): (
        "0x1.62e4bap-1 0x1.ebdb6ap-3 0x1.c91c1p-5 0x1.277c22p-7 0x1.e968dcp-10 "
    ),
    ("erf_exp2", "f32", "rough"): (
        "0x1.62f5fp-1 0x1.f00c6p-3 0x1.c2a516p-5 "
    ),
    ("erf_exp2", "f32", "short"): (
        "0x1.62e12cp-1 0x1.ec0374p-3 0x1.c9fc82p-5 0x1.3a03dap-7 "
    ),
    ("erf_exp2", "f32", "usual"): (
        "0x1.62e42ap-1 0x1.ebf9bcp-3 0x1.c6b6a6p-5 0x1.3cea6ap-7 0x1.5bf69ep-10 "
    ),
    ("expm1", "f32", "rough"): (
        "0x1.00022ap-1 0x1.570918p-3 0x1.54dfa4p-5 "
    ),
    ("expm1", "f32", "short"): (
        "0x1.fffe6ep-2 0x1.555634p-3 0x1.5705d4p-5 0x1.113836p-7 "
    ),
    ("expm1", "f32", "usual"): (
        "0x1.fffffep-2 0x1.5554bp-3 0x1.555716p-5 0x1.1227b6p-7 0x1.6b73cep-10 "
    ),
    ("exp_tail", "f32", "precise"): (
        "0x1.555554p-3 0x1.5554f2p-5 0x1.111308p-7 0x1.6d4138p-10 0x1.9e07f2p-13 "
    ),
    ("log1p", "f32", "rough"): (
        "-0x1.ffea56p-2 0x1.54b9f2p-2 -0x1.03f94ep-2 0x1.c114cap-3 -0x1.2320dap-3 "
    ),
    ("log1p", "f32", "short"): (
        "-0x1.00011cp-1 0x1.553058p-2 -0x1.fe5812p-3 0x1.a2cc86p-3 -0x1.7ca902p-3 0x1.e96848p-4 "
    ),
    ("log1p", "f32", "usual"): (
        "-0x1.fffffap-2 0x1.5556f4p-2 -0x1.0004b2p-2 0x1.98d2bap-3 -0x1.5359ap-3 0x1.3181ecp-3 -0x1.25195ep-3 "
        "0x1.660894p-4 "
    ),
    ("atanh", "f32", "precise"): (
        "0x1.55557ap-1 0x1.995ed8p-2 0x1.31e03ep-2 "
    ),
    ("pow_atanh", "f32", "usual"): (
        "0x1.555554p-1,0x1.fb98d8p-26 0x1.999a7ap-2 0x1.2438fep-2 0x1.e2f09ap-3 "
    ),
    ("pow_atanh", "f32", "precise"): (
        "0x1.555554p-1,0x1.fb98d8p-26 0x1.999a7ap-2,0x1.04aa4cp-28 0x1.2438e8p-2 0x1.e2f432p-3 "
    ),
    ("cbrt", "f32", "precise"): (
        "0x1.250bbcp+0 0x1.0462d4p-2 -0x1.cda38cp-5 0x1.701d32p-6 -0x1.5b8a6ep-7 "
    ),
    ("cbrt", "f32", "rough"): (
        "0x1.250bbcp+0 0x1.0462d4p-2 -0x1.cda38cp-5 0x1.701d32p-6 -0x1.5b8a6ep-7 "
    ),
    ("cbrt", "f32", "short"): (
        "0x1.250be8p+0 0x1.047e06p-2 -0x1.ce526p-5 0x1.54cbe4p-6 -0x1.50a12ap-7 0x1.5e78a2p-8 "
    ),
    ("wide_sin", "f32", "short"): (
        "-0x1.5550fp-3 0x1.106df8p-7 -0x1.8483b8p-13 "
    ),
    ("wide_sin", "f32", "usual"): (
        "-0x1.55554cp-3 0x1.110ed6p-7 -0x1.9f6facp-13 0x1.5dd26ap-19 "
    ),
    ("sin", "f32", "precise"): (
        "-0x1.555556p-3,0x1.67d67p-28 0x1.111108p-7 -0x1.a00f22p-13 0x1.6cbb92p-19 "
    ),
    ("cos", "f32", "precise"): (
        "-0x1p-1,0x1.b554cp-29 0x1.55553cp-5 -0x1.6c07cap-10 0x1.990db6p-16 "
    ),
    ("asin", "f32", "short"): (
        "0x1.559bdep-3 0x1.26816ap-4 0x1.069232p-4 "
    ),
    ("asin", "f32", "usual"): (
        "0x1.5555c8p-3 0x1.330206p-4 0x1.747b74p-5 0x1.8c413ep-6 0x1.5959cp-5 "
    ),
    ("atan", "f32", "rough"): (
        "-0x1.541a1cp-2 0x1.7e994ap-3 -0x1.81708ap-4 0x1.970444p-6 "
    ),
    ("atan", "f32", "short"): (
        "-0x1.5548a4p-2 0x1.978228p-3 -0x1.1564ap-3 0x1.5b829p-4 -0x1.35a224p-5 0x1.09a236p-7 "
    ),
    ("atan", "f32", "usual"): (
        "-0x1.5554dcp-2 0x1.9978eep-3 -0x1.230ab2p-3 0x1.b4dffcp-4 -0x1.35545ap-4 0x1.61f898p-5 -0x1.0c25f2p-6 "
        "0x1.7ec686p-9 "
    ),
    ("eighth_atan", "f32", "precise"): (
        "-0x1.55554ap-2,0x1.b40d1ep-27 0x1.999194p-3 -0x1.23b4f2p-3 0x1.b1e918p-4 -0x1.f1dd1p-5 "
    ),
    ("sinh", "f32", "rough"): (
        "0x1.57093cp-3 "
    ),
    ("sinh", "f32", "short"): (
        "0x1.5554bp-3 0x1.1227bap-7 "
    ),
    ("sinh", "f32", "usual"): (
        "0x1.5554bp-3 0x1.1227bap-7 "
    ),
    ("cosh", "f32", "rough"): (
        "0x1.fffdcp-2 0x1.573c4p-5 "
    ),
    ("cosh", "f32", "short"): (
        "0x1.fffdcp-2 0x1.573c4p-5 "
    ),
    ("cosh", "f32", "usual"): (
        "0x1p-1 0x1.5554e4p-5 0x1.6d5164p-10 "
    ),
    ("erf", "f32", "rough"): (
        "0x1.06dafep-3 -0x1.8023cp-2 0x1.b9af9cp-4 -0x1.2ceeap-6 "
    ),
    ("erf", "f32", "short"): (
        "0x1.06eafcp-3 -0x1.8116f4p-2 0x1.cc26d2p-4 -0x1.a0efc8p-6 0x1.c9f98ap-9 "
    ),
    ("erf", "f32", "usual"): (
        "0x1.06eba2p-3 -0x1.812674p-2 0x1.ce0936p-4 -0x1.b5a302p-6 0x1.4245b2p-8 -0x1.273cfap-11 "
    ),
    ("erf", "f32", "precise"): (
        "0x1.06eba8p-3,-0x1.b8afaep-32 -0x1.81273ep-2,0x1.7402cep-30 0x1.ce2cf8p-4 -0x1.b7f922p-6 0x1.54067ap-8 "
        "-0x1.a3fd46p-11 0x1.497c48p-14 "
    ),
    ("log2_erfc", "f32", "rough"): (
        "-0x1.ef5b0ep+2 -0x1.982424p+2 -0x1.5893dep+0 -0x1.4a1b3cp-5 "
    ),
    ("log2_erfc", "f32", "short"): (
        "-0x1.ef5b0ep+2 -0x1.982424p+2 -0x1.5893dep+0 -0x1.4a1b3cp-5 "
    ),
    ("log2_erfc", "f32", "usual"): (
        "-0x1.ef5bdep+2 -0x1.97f074p+2 -0x1.551bp+0 -0x1.7c5dbap-6 0x1.5caf42p-8 -0x1.7484d2p-10 "
    ),
    ("erfc", "f32", "rough"): (
        "0x1.5b83d6p-1 -0x1.1536c8p+1 0x1.ecfa48p+1 -0x1.27bcbep+2 0x1.c8039ap+1 -0x1.4f776cp+0 "
    ),
    ("erfc", "f32", "short"): (
        "0x1.5b8586p-1 -0x1.152feap+1 0x1.ecac3ap+1 -0x1.283d0ep+2 0x1.cf6e9ap+1 -0x1.41d25p+0 -0x1.4fdefap-2 "
    ),
    ("erfc", "f32", "usual"): (
        "0x1.5b865ap-1 -0x1.1532e4p+1 0x1.ec887ep+1 -0x1.27be5ep+2 0x1.d2a28p+1 -0x1.670528p+0 -0x1.d667cap-2 "
        "0x1.7fac5p-1 -0x1.f7bc32p-6 -0x1.11c412p-2 "
    ),
    ("erfc", "f32", "precise"): (
        "0x1.5b865ap-1,0x1.f693acp-27 -0x1.1532e6p+1,0x1.79a826p-25 0x1.ec8876p+1,0x1.f4d9c2p-25 -0x1.27bep+2,"
        "0x1.c11a92p-28 0x1.d2a18ap+1,-0x1.f1a29ep-25 -0x1.673018p+0 -0x1.d4bc76p-2 0x1.8326f8p-1 -0x1.9cdbd2p-5 "
        "-0x1.2910d2p-2 0x1.1eee3cp-4 "
    ),
    ("sinpi", "f32", "usual"): (
        "0x1.243f6ap+2 -0x1.33e29cp+1 0x1.285942p-1 -0x1.3cf76ep-4 "
    ),
    ("log_sinc", "f32", "usual"): (
        "-0x1.a51a5ap+0 -0x1.151a4ap-1 -0x1.59dc94p-2 -0x1.10bd86p-2 -0x1.d889f6p-4 -0x1.856706p-2 "
    ),
    ("cotpi", "f32", "usual"): (
        "0x1.a51a6ap+1 0x1.15113p+1 0x1.04bd8p+1 0x1.f77fep+0 0x1.2fcfd8p+1 0x1.10aebap-2 0x1.70e606p+2 "
    ),
    ("lgamma", "f32", "usual"): (
        "-0x1.59d1fap-5 -0x1.00922ep-3 0x1.8bbf16p-5 -0x1.5f0426p-6 0x1.4f84dp-7 -0x1.4eb31ap-8 0x1.516ca8p-9 "
        "-0x1.64ebcap-10 0x1.c250eap-11 -0x1.e6c73ep-12 0x1.22ca8ap-14 -0x1.d1eab2p-19 0x1.0d7fb8p-13 -0x1.db5ceep-14 "
        "0x1.d817c8p-16 "
    ),
    ("lgamma_far", "f32", "usual"): (
        "-0x1.5554f4p-5 0x1.3d5474p-9 -0x1.4f1308p-11 "
    ),
    ("log_factorial", "f32", "usual"): (
        "0x1.eeb95ap-2 -0x1.2aecf6p-3 0x1.01b316p-4 -0x1.008a08p-5 0x1.1190eep-6 -0x1.30f6d2p-7 0x1.9b6768p-8 "
        "-0x1.fe4c6p-9 "
    ),
    ("stirling", "f32", "usual"): (
        "-0x1.555542p-5 0x1.3e5798p-9 -0x1.85449ap-11 0x1.b38012p-12 -0x1.73a5d6p-13 "
    ),
    ("digamma", "f32", "usual"): (
        "-0x1.90f336p-5 -0x1.b1cb66p-2 0x1.ec9f5ep-3 -0x1.2fec98p-3 0x1.859aa4p-4 -0x1.fc2e94p-5 0x1.426aeep-5 "
        "-0x1.a85b56p-6 0x1.88195ep-6 -0x1.09052ep-6 "
    ),
    ("digamma_far", "f32", "usual"): (
        "0x1.555416p-5 -0x1.dc717ap-8 0x1.d453a8p-9 -0x1.421e58p-9 0x1.229a26p-10 "
    ),
    ("erfcx", "f32", "usual"): (
        "0x1.03148cp-2 -0x1.8df4cap-1 0x1.5d4098p+0 -0x1.b0fe9cp+0 0x1.797172p+0 -0x1.866d06p-1 0x1.080bfcp-8 "
        "0x1.3e6acep-2 -0x1.20e332p-3 -0x1.613d4cp-4 0x1.394a2cp-4 "
    ),
    ("normal_tail", "f32", "usual"): (
        "-0x1.cf6a8ep-5 -0x1.5cca0ap-1 0x1.de559ep-1 -0x1.0fdd7ap-1 0x1.522136p-4 -0x1.a66092p-3 0x1.05c188p-1 "
        "-0x1.24295p-2 -0x1.547cbap-4 -0x1.225a1p-3 0x1.e45316p-2 -0x1.104ad6p-2 "
    ),
    ("erfinv", "f32", "usual"): (
        "0x1.8244b2p-2 0x1.ff866ap-3 -0x1.01ee2ap-9 -0x1.bb9a5ap-10 0x1.c428c2p-13 0x1.00e0bep-17 -0x1.3ec5bap-18 "
        "0x1.2de6e2p-22 0x1.c5e4eap-25 -0x1.c463ecp-28 "
    ),
    ("erfinv_tail", "f32", "usual"): (
        "-0x1.2eaccep-3 -0x1.f359bcp-3 0x1.5f5e1p-1 0x1.3427fp-1 -0x1.e0cd28p-1 -0x1.701714p-2 0x1.9e503cp+1 "
        "-0x1.0fdad8p+3 -0x1.1da71ap+7 0x1.5a4c8ep+8 "
    ),
    ("ndtri", "f32", "usual"): (
        "-0x1.aca29cp-5 0x1.69b3eep-2 -0x1.6cc3f2p-9 -0x1.39ad4ep-9 0x1.3fb70ap-12 0x1.6b82f2p-17 -0x1.c2c6e8p-18 "
        "0x1.aa0856p-22 0x1.418262p-24 -0x1.3ff4bp-27 "
    ),
    ("ndtri_tail", "f32", "usual"): (
        "-0x1.ac0c1p-3 -0x1.611818p-2 0x1.f0e8bp-1 0x1.b3cafep-1 -0x1.53fdb8p+0 -0x1.03a6dep-1 0x1.24d45ap+2 "
        "-0x1.81acd2p+3 -0x1.9392e4p+7 0x1.e973fap+8 "
    ),
    ("i0", "f32", "usual"): (
        "0x1p-2 0x1.000008p-6 0x1.c71ap-12 0x1.c76086p-18 0x1.1fe39cp-24 0x1.2aab22p-31 "
    ),
    ("i0_far", "f32", "usual"): (
        "0x1.821bap-4 -0x1.e963dep-5 0x1.cbf4ecp-4 -0x1.bf7fd8p-3 0x1.c8d33p-2 -0x1.eee78p-1 0x1.342b9p+1 "
        "-0x1.b087f6p+2 0x1.802bep+3 0x1.4069fp+3 -0x1.47a73cp+6 0x1.7fbf6cp+6 "
    ),
    ("i1", "f32", "usual"): (
        "0x1.00000ap-3 0x1.555318p-8 0x1.c76c5ep-14 0x1.675cf2p-20 0x1.c38c12p-27 "
    ),
    ("i1_far", "f32", "usual"): (
        "0x1.53f038p-5 0x1.6db74ap-3 -0x1.542d4ep-2 0x1.4339bcp-1 -0x1.3c5cdcp+0 0x1.41595ep+1 -0x1.62245ap+2 "
        "0x1.b6583p+3 -0x1.bb3244p+4 0x1.10bcaap+4 0x1.6d43c4p+5 -0x1.b812eep+4 -0x1.62e2cp+6 "
    ),
    ("erf_16_pieces", "f32", "rough"): (
        "0x0p+0,0x1.2bd9dcp-2,0x1.1855a6p-1,0x1.7b0058p-1,0x1.bbef1p-1,0x1.e11a3ep-1,0x1.f39bc2p-1,"
        "0x1.fb9f6p-1,0x1.fea422p-1,0x1.ffa14ap-1,0x1.ffe96ap-1,0x1.fffb4ap-1,0x1.ffff24p-1,0x1.ffffdep-1,"
        "0x1.fffffcp-1,0x1p+0 0x1.20dd9ap+0,0x1.0d333cp+0,0x1.b3afeap-1,0x1.322b08p-1,0x1.75ac0cp-2,"
        "0x1.8c096p-3,0x1.6c7e7ap-4,0x1.234e56p-5,0x1.94544ep-7,0x1.e75108p-9,0x1.fdff8ep-11,0x1.cf71ap-13,"
        "0x1.6dabp-15,0x1.f505ap-18,0x1.2a0312p-20,0x1.33cbe2p-23 -0x1.02ec72p-12,-0x1.1c089ep-2,-0x1.cc2894p-2,"
        "-0x1.e5e1f2p-2,-0x1.8c4b26p-2,-0x1.07520ap-2,-0x1.23ec34p-3,-0x1.116b16p-4,-0x1.b3fcc4p-6,"
        "-0x1.29586p-7,-0x1.5c1756p-9,-0x1.5e908cp-11,-0x1.3042eap-13,-0x1.c7c28p-16,-0x1.26dd84p-18,"
        "-0x1.49db3p-21 -0x1.7d795cp-2,-0x1.379586p-2,-0x1.0335p-3,0x1.a32f44p-5,0x1.358288p-3,0x1.4be91cp-3,"
        "0x1.ef647ap-4,0x1.205cc6p-4,0x1.113a9p-5,0x1.ae4fcep-7,0x1.1d03b6p-8,0x1.3ffff8p-10,0x1.3211ap-12,"
        "0x1.f49a0cp-15,0x1.5efbc2p-17,0x1.a6d2a8p-20 "
    ),
    ("erf_16_pieces", "f32", "short"): (
        "0x0p+0,0x1.2bd9dcp-2,0x1.1855a6p-1,0x1.7b0058p-1,0x1.bbef1p-1,0x1.e11a3ep-1,0x1.f39bc2p-1,"
        "0x1.fb9f6p-1,0x1.fea422p-1,0x1.ffa14ap-1,0x1.ffe96ap-1,0x1.fffb4ap-1,0x1.ffff24p-1,0x1.ffffdep-1,"
        "0x1.fffffcp-1,0x1p+0 0x1.20dd7p+0,0x1.0d2f44p+0,0x1.b3abp-1,0x1.3228dep-1,0x1.75aacp-2,0x1.8c0904p-3,"
        "0x1.6c7edap-4,0x1.234f9p-5,0x1.94583p-7,0x1.e75a4ep-9,0x1.fe10dcp-11,0x1.cf8c0ap-13,0x1.6dcbccp-15,"
        "0x1.f548d2p-18,0x1.2a3c8ep-20,0x1.341e98p-23 0x1.195938p-14,-0x1.1df76cp-2,-0x1.cee3dep-2,"
        "-0x1.e7f03p-2,-0x1.8d0506p-2,-0x1.06fe2ep-2,-0x1.22766p-3,-0x1.0ed6f6p-4,-0x1.ada6dep-6,"
        "-0x1.234f3ap-7,-0x1.52c966p-9,-0x1.52b5a6p-11,-0x1.239e0ap-13,-0x1.b0ff7cp-16,-0x1.157a38p-18,"
        "-0x1.333834p-21 -0x1.83b43ep-2,-0x1.32a9f2p-2,-0x1.fa258ep-4,0x1.ae295ep-5,0x1.365d0ap-3,0x1.4c0c22p-3,"
        "0x1.ef4798p-4,0x1.202836p-4,0x1.10e482p-5,0x1.ad7f76p-7,0x1.1c407ep-8,0x1.3ed802p-10,0x1.30a482p-12,"
        "0x1.f1b1e8p-15,0x1.5c820ap-17,0x1.a3461ep-20 0x1.e9c5aap-6,0x1.094c9ep-3,0x1.754ab6p-3,0x1.18d86ep-3,"
        "0x1.8d0f44p-5,-0x1.66a076p-6,-0x1.8f090cp-5,-0x1.604ed2p-5,-0x1.b0c4ep-6,-0x1.9c4808p-7,"
        "-0x1.3dc24cp-8,-0x1.94deacp-10,-0x1.afcfb8p-12,-0x1.84a9ap-14,-0x1.28e34p-16,-0x1.827c52p-19 "
    ),
    ("erf_16_pieces", "f32", "usual"): (
        "0x0p+0,0x1.2bd9dcp-2,0x1.1855a6p-1,0x1.7b0058p-1,0x1.bbef1p-1,0x1.e11a3ep-1,0x1.f39bc2p-1,"
        "0x1.fb9f6p-1,0x1.fea422p-1,0x1.ffa14ap-1,0x1.ffe96ap-1,0x1.fffb4ap-1,0x1.ffff24p-1,0x1.ffffdep-1,"
        "0x1.fffffcp-1,0x1p+0 0x1.20dd76p+0,0x1.0d2fa8p+0,0x1.b3abp-1,0x1.32282p-1,0x1.75a91ap-2,0x1.8c0732p-3,"
        "0x1.6c7e64p-4,0x1.2351cp-5,0x1.94624cp-7,0x1.e7744ap-9,0x1.fe41ep-11,0x1.cfd4dap-13,0x1.6e23c6p-15,"
        "0x1.f5f8d8p-18,0x1.2acff4p-20,0x1.34eed4p-23 -0x1.7bdf94p-18,-0x1.1e012ap-2,-0x1.cee3f8p-2,"
        "-0x1.e7ef36p-2,-0x1.8d040cp-2,-0x1.06fd9p-2,-0x1.2275d4p-3,-0x1.0ed6acp-4,-0x1.ada772p-6,"
        "-0x1.235106p-7,-0x1.52ce3cp-9,-0x1.52beaap-11,-0x1.23aafp-13,-0x1.b11d12p-16,-0x1.159604p-18,"
        "-0x1.336358p-21 -0x1.81015cp-2,-0x1.344c92p-2,-0x1.fa1aeap-4,0x1.b8c7b2p-5,0x1.39540cp-3,0x1.4db318p-3,"
        "0x1.efba7cp-4,0x1.1f2dbcp-4,0x1.0ea5a6p-5,0x1.a7af2ap-7,0x1.16bdc2p-8,0x1.369f4cp-10,0x1.26ab9ep-12,"
        "0x1.ddabecp-15,0x1.4baf2cp-17,0x1.8b6f78p-20 -0x1.5705bcp-10,0x1.0e72fap-3,0x1.755dp-3,0x1.18551p-3,"
        "0x1.8b040ap-5,-0x1.69334ap-6,-0x1.8f9c8ep-5,-0x1.607548p-5,-0x1.b09e58p-6,-0x1.9bd08p-7,"
        "-0x1.3d2178p-8,-0x1.93b2d6p-10,-0x1.ae22cp-12,-0x1.82bda4p-14,-0x1.271502p-16,-0x1.7fae48p-19 "
        "0x1.dc3cacp-4,0x1.3cc5f8p-4,-0x1.7fb6c8p-11,-0x1.e2e636p-5,-0x1.0e52c8p-4,-0x1.2e71ap-5,"
        "-0x1.52489ap-8,0x1.6418dep-7,0x1.9770acp-7,0x1.08844p-7,0x1.f68176p-9,0x1.7784aap-10,0x1.c833eep-12,"
        "0x1.caab6cp-14,0x1.81e65cp-16,0x1.11bd1ep-18 "
    ),
    ("erf_8_pieces", "f32", "rough"): (
        "0x0p+0,0x1.25b8a8p-1,0x1.c6dad2p-1,0x1.f74a6ep-1,0x1.ff4048p-1,0x1.fff6dep-1,0x1.ffffc4p-1,0x1p+0 "
        "0x1.20dd1ep+0,0x1.a50968p-1,0x1.460708p-2,0x1.0bf69p-4,0x1.d2c0c8p-8,0x1.add96p-12,0x1.a12ecep-17,"
        "0x1.a8a2e8p-23 0x1.3704f2p-11,-0x1.d98508p-2,-0x1.6ec3bcp-2,-0x1.c45e68p-4,-0x1.071b24p-6,"
        "-0x1.2fd2cap-10,-0x1.63cdeep-15,-0x1.aa71aep-21 -0x1.8c0d98p-2,-0x1.a01c8ap-4,0x1.409b4ep-3,"
        "0x1.a43878p-4,0x1.7501d6p-6,0x1.28aeb8p-9,0x1.ca5acp-14,0x1.641cfap-19 0x1.f7debap-5,0x1.6b016cp-3,"
        "0x1.f6a3bcp-6,-0x1.8aa02cp-5,-0x1.3eb74cp-6,-0x1.5e1948p-9,-0x1.531414p-13,-0x1.3a1364p-18 "
    ),
    ("erf_8_pieces", "f32", "short"): (
        "0x0p+0,0x1.25b8a8p-1,0x1.c6dad2p-1,0x1.f74a6ep-1,0x1.ff4048p-1,0x1.fff6dep-1,0x1.ffffc4p-1,0x1p+0 "
        "0x1.20dd74p+0,0x1.a50814p-1,0x1.45e9bp-2,0x1.0bf8f8p-4,0x1.d41366p-8,0x1.b245ap-12,0x1.ac21d4p-17,"
        "0x1.c0c3eap-23 0x1.8d7c04p-17,-0x1.d98806p-2,-0x1.6eb15cp-2,-0x1.c4563p-4,-0x1.072bdcp-6,"
        "-0x1.3052f8p-10,-0x1.658c9ap-15,-0x1.af44b2p-21 -0x1.817b02p-2,-0x1.9db4e2p-4,0x1.4c9d7ep-3,"
        "0x1.a39776p-4,0x1.64033cp-6,0x1.0b9f74p-9,0x1.8157d4p-14,0x1.12988cp-19 0x1.72addp-9,0x1.6b6642p-3,"
        "0x1.e579c4p-6,-0x1.8bb7acp-5,-0x1.3dbf22p-6,-0x1.5a6086p-9,-0x1.4c9406p-13,-0x1.3112dcp-18 "
        "0x1.aaded8p-4,-0x1.a00174p-8,-0x1.ec46c2p-5,0x1.d25dcep-10,0x1.59b7f8p-7,0x1.2a4fdep-9,0x1.78f9a2p-13,"
        "0x1.a7187p-18 "
    ),
    ("erf_8_pieces", "f32", "usual"): (
        "0x0p+0,0x1.25b8a8p-1,0x1.c6dad2p-1,0x1.f74a6ep-1,0x1.ff4048p-1,0x1.fff6dep-1,0x1.ffffc4p-1,0x1p+0 "
        "0x1.20dd76p+0,0x1.a5075ep-1,0x1.45e9bcp-2,0x1.0bf926p-4,0x1.d413a8p-8,0x1.b242bap-12,0x1.ac0f16p-17,"
        "0x1.c07bb8p-23 -0x1.605074p-18,-0x1.d9a848p-2,-0x1.6ea724p-2,-0x1.c434f6p-4,-0x1.074acp-6,"
        "-0x1.315234p-10,-0x1.6917f8p-15,-0x1.b934a6p-21 -0x1.810348p-2,-0x1.9c7786p-4,0x1.4c991ep-3,"
        "0x1.a38bb2p-4,0x1.63ff08p-6,0x1.0bb8e2p-9,0x1.81f44cp-14,0x1.13c01p-19 -0x1.9ad92cp-10,0x1.75b4e6p-3,"
        "0x1.cb74fp-6,-0x1.964d24p-5,-0x1.38d084p-6,-0x1.460c16p-9,-0x1.2875fp-13,-0x1.fcf07ap-19 0x1.f269b8p-4,"
        "-0x1.3831aep-7,-0x1.eb9c3cp-5,0x1.f303f8p-10,0x1.5a154ap-7,0x1.292ffcp-9,0x1.759p-13,0x1.a0b096p-18 "
        "-0x1.907734p-6,-0x1.765e02p-5,0x1.d749dp-7,0x1.7fa23cp-7,-0x1.660e48p-9,-0x1.707e94p-10,"
        "-0x1.473ab4p-13,-0x1.ca56fap-18 "
    ),
    ("tanh_32_pieces", "f32", "short"): (
        "0x0p+0,0x1.275f7ep-2,0x1.10af48p-1,0x1.6c643ep-1,0x1.a8dbccp-1,0x1.cdf83ap-1,0x1.e3c0bp-1,"
        "0x1.f0348cp-1,0x1.f73776p-1,0x1.fb2174p-1,0x1.fd4e2p-1,0x1.fe829p-1,0x1.ff2d36p-1,0x1.ff8b8ep-1,"
        "0x1.ffbfaep-1,0x1.ffdc7ap-1,0x1.ffec62p-1,0x1.fff52ap-1,0x1.fffa04p-1,0x1.fffcb2p-1,0x1.fffe2cp-1,"
        "0x1.fffefep-1,0x1.ffff72p-1,0x1.ffffb2p-1,0x1.ffffd4p-1,0x1.ffffe8p-1,0x1.fffff2p-1,0x1.fffff8p-1,"
        "0x1.fffffcp-1,0x1.fffffep-1,0x1.fffffep-1,0x1p+0 0x1.fffffp-1,0x1.d56592p-1,0x1.6ec67ap-1,"
        "0x1.f954f6p-2,0x1.3ee826p-2,0x1.7cb05cp-3,0x1.b77ccap-4,0x1.f1a144p-5,0x1.16a6e8p-5,0x1.362648p-6,"
        "0x1.58065p-7,0x1.7cdfacp-8,0x1.a539b4p-9,0x1.d194a2p-10,0x1.013866p-10,0x1.1c29dcp-11,0x1.39e5e8p-12,"
        "0x1.5ab9a6p-13,0x1.7ef94cp-14,0x1.a7015p-15,0x1.d3376cp-16,0x1.0205e8p-16,0x1.1cfd1cp-17,"
        "0x1.3ac5a4p-18,0x1.5baaeap-19,0x1.800036p-20,0x1.a82184p-21,0x1.d4746ap-22,0x1.02b49p-22,"
        "0x1.1dbdc6p-23,0x1.3b9a48p-24,0x1.5c95bp-25 0x1.ba3126p-14,-0x1.0ebd7p-2,-0x1.86ad6ap-2,-0x1.67a6c2p-2,"
        "-0x1.08a234p-2,-0x1.577e7p-3,-0x1.9f3ea8p-4,-0x1.e24854p-5,-0x1.11dfacp-5,-0x1.3333b2p-6,"
        "-0x1.563752p-7,-0x1.7bc484p-8,-0x1.a48cfp-9,-0x1.d12b74p-10,-0x1.01187ap-10,-0x1.1c1692p-11,"
        "-0x1.39da5ap-12,-0x1.5ab2d6p-13,-0x1.7ef568p-14,-0x1.a6ff38p-15,-0x1.d33678p-16,-0x1.0205cap-16,"
        "-0x1.1cfd3cp-17,-0x1.3ac5eep-18,-0x1.5bab52p-19,-0x1.8000b8p-20,-0x1.a8221ep-21,-0x1.d4751ap-22,"
        "-0x1.02b4f2p-22,-0x1.1dbe34p-23,-0x1.3b9ac2p-24,-0x1.5c9636p-25 -0x1.590074p-2,-0x1.d2ed7ep-3,"
        "-0x1.2e9ad2p-5,0x1.57aba8p-4,0x1.c25368p-4,0x1.6dae8ap-4,0x1.ec924cp-5,0x1.2e9204p-5,0x1.621fdap-6,"
        "0x1.93c15ap-7,0x1.c5cf7ap-8,0x1.fa1622p-9,0x1.18f9f8p-9,0x1.37406cp-10,0x1.5855fap-11,0x1.7ca8eep-12,"
        "0x1.a4a60ap-13,0x1.d0bc32p-14,0x1.00b0fp-14,0x1.1b89fp-15,0x1.392f7p-16,0x1.59ec1cp-17,0x1.7e148ep-18,"
        "0x1.a603p-19,0x1.d21d4cp-20,0x1.0169e2p-20,0x1.1c50bap-21,0x1.3a076ep-22,0x1.5ad846p-23,"
        "0x1.7f17c6p-24,0x1.a7214p-25,0x1.d358a6p-26 0x1.3f385ep-5,0x1.32f75cp-3,0x1.2a3a8ap-3,0x1.d4012cp-5,"
        "-0x1.44709cp-8,-0x1.90959ep-6,-0x1.768db4p-6,-0x1.073b8ep-6,-0x1.48d95ap-7,-0x1.83cfcp-8,"
        "-0x1.bbd02p-9,-0x1.f3cc38p-10,-0x1.16f802p-10,-0x1.35ef9p-11,-0x1.576ef4p-12,-0x1.7c00d2p-13,"
        "-0x1.a420bep-14,-0x1.d048bep-15,-0x1.007ac8p-15,-0x1.1b54cep-16,-0x1.38f7aap-17,-0x1.59b102p-18,"
        "-0x1.7dd472p-19,-0x1.a5bd38p-20,-0x1.d1d1b4p-21,-0x1.01401ep-21,-0x1.1c222cp-22,-0x1.39d42p-23,"
        "-0x1.5a9fe2p-24,-0x1.7ed924p-25,-0x1.a6dc98p-26,-0x1.d30d1cp-27 "
    ),
    ("tanh_32_pieces", "f32", "usual"): (
        "0x0p+0,0x1.275f7ep-2,0x1.10af48p-1,0x1.6c643ep-1,0x1.a8dbccp-1,0x1.cdf83ap-1,0x1.e3c0bp-1,"
        "0x1.f0348cp-1,0x1.f73776p-1,0x1.fb2174p-1,0x1.fd4e2p-1,0x1.fe829p-1,0x1.ff2d36p-1,0x1.ff8b8ep-1,"
        "0x1.ffbfaep-1,0x1.ffdc7ap-1,0x1.ffec62p-1,0x1.fff52ap-1,0x1.fffa04p-1,0x1.fffcb2p-1,0x1.fffe2cp-1,"
        "0x1.fffefep-1,0x1.ffff72p-1,0x1.ffffb2p-1,0x1.ffffd4p-1,0x1.ffffe8p-1,0x1.fffff2p-1,0x1.fffff8p-1,"
        "0x1.fffffcp-1,0x1.fffffep-1,0x1.fffffep-1,0x1p+0 0x1p+0,0x1.d56658p-1,0x1.6ec588p-1,0x1.f952c8p-2,"
        "0x1.3ee73p-2,0x1.7cb01cp-3,0x1.b77d6ap-4,0x1.f1a2bap-5,0x1.16a7fcp-5,0x1.3627a6p-6,0x1.5807fp-7,"
        "0x1.7ce18ap-8,0x1.a53bdp-9,0x1.d196fep-10,0x1.0139b6p-10,0x1.1c2b5p-11,0x1.39e782p-12,0x1.5abb6cp-13,"
        "0x1.7efb44p-14,0x1.a7037ap-15,0x1.d339d2p-16,0x1.02073ap-16,0x1.1cfe94p-17,0x1.3ac742p-18,"
        "0x1.5bacb2p-19,0x1.80022ep-20,0x1.a823bp-21,0x1.d476d2p-22,0x1.02b5e4p-22,0x1.1dbf3ep-23,"
        "0x1.3b9be8p-24,0x1.5c977ap-25 -0x1.9225bep-24,-0x1.0ecc06p-2,-0x1.86ad0ap-2,-0x1.67a3cep-2,"
        "-0x1.08a05cp-2,-0x1.577d22p-3,-0x1.9f3e34p-4,-0x1.e248b6p-5,-0x1.11e038p-5,-0x1.333488p-6,"
        "-0x1.563862p-7,-0x1.7bc5c8p-8,-0x1.a48e64p-9,-0x1.d12d18p-10,-0x1.011964p-10,-0x1.1c1798p-11,"
        "-0x1.39db7cp-12,-0x1.5ab416p-13,-0x1.7ef6cap-14,-0x1.a700cp-15,-0x1.d33828p-16,-0x1.0206b8p-16,"
        "-0x1.1cfe44p-17,-0x1.3ac712p-18,-0x1.5bac94p-19,-0x1.80021cp-20,-0x1.a823a6p-21,-0x1.d476ccp-22,"
        "-0x1.02b5e2p-22,-0x1.1dbf3cp-23,-0x1.3b9be6p-24,-0x1.5c9778p-25 -0x1.555302p-2,-0x1.d5a214p-3,"
        "-0x1.23a3f2p-5,0x1.5e0c98p-4,0x1.c5271cp-4,0x1.6e10ep-4,0x1.ebad5p-5,0x1.2d87c8p-5,0x1.6095e4p-6,"
        "0x1.91cc8cp-7,0x1.c37b74p-8,0x1.f76906p-9,0x1.17771p-9,0x1.358fe8p-10,0x1.5674cep-11,0x1.7a93aep-12,"
        "0x1.a259f4p-13,0x1.ce3136p-14,0x1.fe911ap-15,0x1.19fcc4p-15,0x1.3777f2p-16,0x1.580768p-17,"
        "0x1.7bfb0cp-18,0x1.a3b24cp-19,0x1.cf8f6ap-20,0x1.0000a8p-20,0x1.1ac24cp-21,0x1.384ec2p-22,"
        "0x1.58f0fp-23,0x1.7cfd66p-24,0x1.a4ce9ap-25,0x1.d0c85cp-26 -0x1.1fe106p-12,0x1.3bfdep-3,0x1.2b50d2p-3,"
        "0x1.ccdb46p-5,-0x1.72ca94p-8,-0x1.9531a6p-6,-0x1.7772cp-6,-0x1.06efa4p-6,-0x1.47e78cp-7,"
        "-0x1.8256d8p-8,-0x1.b9ec76p-9,-0x1.f18a1ep-10,-0x1.15aa9p-10,-0x1.3476d8p-11,-0x1.55ca9ep-12,"
        "-0x1.7a2a4cp-13,-0x1.a2177ep-14,-0x1.ce091cp-15,-0x1.fe791ap-16,-0x1.19f4d4p-16,-0x1.37732p-17,"
        "-0x1.5804fap-18,-0x1.7bf9eap-19,-0x1.a3b024p-20,-0x1.cf8faap-21,-0x1.000054p-21,-0x1.1ac18ep-22,"
        "-0x1.384e22p-23,-0x1.58f01cp-24,-0x1.7cfe3ep-25,-0x1.a4d0bcp-26,-0x1.d0cae6p-27 0x1.18b248p-3,"
        "0x1.aa6564p-5,-0x1.9148ap-5,-0x1.d4ac08p-5,-0x1.a057cap-6,-0x1.ccbfd6p-9,0x1.048682p-8,0x1.2e37c4p-8,"
        "0x1.bfb3c4p-9,0x1.1cdad4p-9,0x1.5332cep-10,0x1.85f5f4p-11,0x1.b8686ep-12,0x1.ec345ap-13,"
        "0x1.11c848p-13,0x1.2f88e8p-14,0x1.4ed6bep-15,0x1.729922p-16,0x1.99e12p-17,0x1.c43488p-18,"
        "0x1.f40f4p-19,0x1.13f30ep-19,0x1.319c1ep-20,0x1.5132b4p-21,0x1.744166p-22,0x1.9b3c12p-23,"
        "0x1.c58f8ep-24,0x1.f548dap-25,0x1.156478p-25,0x1.324fb8p-26,0x1.52154p-27,0x1.758506p-28 "
        "-0x1.7a5d4cp-6,-0x1.2507fep-4,-0x1.0044fep-5,0x1.c3d8c6p-7,0x1.15fb94p-6,0x1.f10fa4p-8,0x1.a7d22ap-10,"
        "-0x1.bfdf2ep-12,-0x1.9035c2p-11,-0x1.3dae88p-11,-0x1.9b2886p-12,-0x1.ecf7c8p-13,-0x1.1d8144p-13,"
        "-0x1.42c0eap-14,-0x1.688646p-15,-0x1.9384e8p-16,-0x1.bf569ep-17,-0x1.ee5488p-18,-0x1.112914p-18,"
        "-0x1.2dd8ccp-19,-0x1.4da7dcp-20,-0x1.6f7fcap-21,-0x1.9740e4p-22,-0x1.c2ca2ep-23,-0x1.ef8dc2p-24,"
        "-0x1.1254f8p-24,-0x1.2ed62p-25,-0x1.4ea8b4p-26,-0x1.72d5b2p-27,-0x1.97d144p-28,-0x1.c0ded4p-29,"
        "-0x1.efcf58p-30 "
    ),
    ("exp", "f64", "usual"): (
        "0x1.0000000000019p+0 0x1.ffffffffffe93p-2 0x1.555555554c603p-3 0x1.555555558b99bp-5 0x1.1111112c50f7bp-7 "
        "0x1.6c16c0cd318dbp-10 0x1.a0197cb21b1c4p-13 0x1.a01b5b422768cp-16 0x1.72f77df10f9b9p-19 "
        "0x1.27302a93a44c9p-22 "
    ),
    ("exp2", "f64", "usual"): (
        "0x1.62e42fefa3a12p-1 0x1.ebfbdff82c431p-3 0x1.c6b08d703e181p-5 0x1.3b2ab6fbd6dbfp-7 0x1.5d87fe9b8fa6bp-10 "
        "0x1.4309126be2bafp-13 0x1.ffcb58c57470ap-17 0x1.62c147e0a16a2p-20 0x1.b671b97d67f06p-24 0x1.e3a8b4ff9f97p-28 "
    ),
    ("exp10", "f64", "usual"): (
        "0x1.26bb1bbb55532p+1 0x1.53524c73ce975p+1 0x1.0470591ddbfc7p+1 0x1.2bd760a0098bp+0 0x1.1429ffed53868p-1 "
        "0x1.a7ed6fca293b4p-3 0x1.16e486c54d51cp-4 0x1.4117bd35034e1p-6 0x1.4991865216cc9p-8 0x1.2de9dae31d8c4p-10 "
    ),
    ("inner_exp", "f64", "usual"): (
        "0x1p+0 0x1.000000000000bp-1 0x1.5555555555514p-3 0x1.555555555029bp-5 0x1.111111112179ep-7 "
        "0x1.6c16c1852d8d2p-10 0x1.a01a014b29cf9p-13 0x1.a01997c1a4755p-16 0x1.71dedde2b85efp-19 "
        "0x1.28af47263689fp-22 0x1.adee2eda43e6ap-26 "
    ),
    ("exp_step", "f64", "usual"): (
        "0x1.000000000000ap+0 0x1.fffffffffffc3p-2 0x1.55555554065b3p-3 0x1.55555558068f2p-5 0x1.11126e7f626ecp-7 "
        "0x1.6c15ab3b7e945p-10 "
    ),
    ("exp2_step", "f64", "usual"): (
        "0x1.62e42fefa39fdp-1 0x1.ebfbdff82c554p-3 0x1.c6b08d6e8cbe5p-5 0x1.3b2ab6fe2253fp-7 0x1.5d89bd6c14562p-10 "
        "0x1.43081b3770f7bp-13 "
    ),
    ("exp10_step", "f64", "usual"): (
        "0x1.26bb1bbb55521p+1 0x1.53524c73cea4p+1 0x1.0470591ce36ap+1 0x1.2bd760a238cep+0 0x1.142b611bf6d42p-1 "
        "0x1.a7ec2acf9fc79p-3 "
    ),
    ("log_step", "f64", "usual"): (
        "0x1p+0 -0x1.fffffffffffc6p-2 0x1.55555555554b4p-2 -0x1.00000000c13f4p-2 0x1.9999999c3ec0bp-3 "
        "-0x1.55553fa01998fp-3 0x1.24922caeb5ad7p-3 -0x1.00738b207389p-3 0x1.c812b4842af51p-4 "
    ),
    ("log2_step", "f64", "usual"): (
        "0x1.71547652b82fep+0 -0x1.71547652b82d4p-1 0x1.ec709dc3a169cp-2 -0x1.71547653cfbd5p-2 0x1.2776c4ff55157p-2 "
        "-0x1.ec707e67ee5bap-3 0x1.a617f48d79f77p-3 -0x1.71fb3d373ca07p-3 0x1.47b0cd0e4e796p-3 "
    ),
    ("log10_step", "f64", "usual"): (
        "0x1.bcb7b1526e50ep-2 -0x1.bcb7b1526e4dcp-3 0x1.287a7636f57e3p-3 -0x1.bcb7b153bd7a9p-4 0x1.63c6275199773p-4 "
        "-0x1.287a635fb9452p-4 0x1.fc41078904f13p-5 -0x1.bd805a104905p-5 0x1.8958f1522653fp-5 "
    ),
    ("pow_step", "f64", "usual"): (
        "0x1.555555555555p-2 -0x1.fffffffffff2ap-3 0x1.99999999b313bp-3 -0x1.555555571595ep-3 0x1.249247fe7abb4p-3 "
        "-0x1.ffffd68edbcc2p-4 0x1.c726c97b1e691p-4 -0x1.9a634148c3ab7p-4 0x1.64a115c31d8fdp-4 "
    ),
    ("erf_exp2", "f64", "usual"): (
        "0x1.62e42fefa3a12p-1 0x1.ebfbdff82c431p-3 0x1.c6b08d703e181p-5 0x1.3b2ab6fbd6dbfp-7 0x1.5d87fe9b8fa6bp-10 "
        "0x1.4309126be2bafp-13 0x1.ffcb58c57470ap-17 0x1.62c147e0a16a2p-20 0x1.b671b97d67f06p-24 0x1.e3a8b4ff9f97p-28 "
    ),
    ("expm1", "f64", "usual"): (
        "0x1.0000000000005p-1 0x1.555555555553ap-3 0x1.55555555520e4p-5 0x1.1111111118c58p-7 0x1.6c16c17f3e9a2p-10 "
        "0x1.a01a01768ff87p-13 0x1.a019a66851a14p-16 0x1.71de83f9e27ffp-19 0x1.28a2cfe034044p-22 "
        "0x1.ae732b256e237p-26 "
    ),
    ("exp_tail", "f64", "precise"): (
        "0x1.5555555555559p-3 0x1.555555555554ap-5 0x1.111111110f643p-7 0x1.6c16c16c1c06ap-10 0x1.a01a01b00edf6p-13 "
        "0x1.a01a01876ba22p-16 0x1.71ddf7eafcf55p-19 0x1.27e52107c4badp-22 0x1.af5f767580d28p-26 "
        "0x1.1f05a243e130dp-29 "
    ),
    ("atanh", "f64", "usual"): (
        "0x1.5555555555592p-1 0x1.999999997ff4bp-2 0x1.24924941ddafbp-2 0x1.c71c52176fc0ep-3 0x1.74663c4eeeeccp-3 "
        "0x1.39a1f782bfaebp-3 0x1.2f03365463344p-3 "
    ),
    ("atanh", "f64", "precise"): (
        "0x1.5555555555592p-1 0x1.999999997ff4bp-2 0x1.24924941ddafbp-2 0x1.c71c52176fc0ep-3 0x1.74663c4eeeeccp-3 "
        "0x1.39a1f782bfaebp-3 0x1.2f03365463344p-3 "
    ),
    ("pow_atanh", "f64", "usual"): (
        "0x1.5555555555555p-1,-0x1.6be8609428ab6p-56 0x1.9999999999dfcp-2 0x1.249249242b76fp-2 0x1.c71c7258c3ffep-3 "
        "0x1.745cde461d8eep-3 0x1.3b20a8f988597p-3 0x1.0f5cfeb694b39p-3 0x1.0f614f0ced538p-3 "
    ),
    ("pow_atanh", "f64", "precise"): (
        "0x1.5555555555555p-1,-0x1.6be8609428ab6p-56 0x1.9999999999dfcp-2,0x1.9db00f2194d5ep-58 "
        "0x1.249249242b745p-2 0x1.c71c7258c742fp-3 0x1.745cde451aa9cp-3 0x1.3b20a9245530ep-3 0x1.0f5cfb1a063dfp-3 "
        "0x1.0f616e6213b3ep-3 "
    ),
    ("cbrt", "f64", "precise"): (
        "0x1.250bfe18a16c6p+0 0x1.047c7069715c4p-2 -0x1.cf15e0d368f45p-5 0x1.5705a27ba16c8p-6 -0x1.31073f6057ac5p-7 "
        "0x1.2a7ed3e6d881bp-8 -0x1.301e2ede47773p-9 0x1.430322937c605p-10 -0x1.cb1d6d50b59d8p-11 "
        "0x1.1761b50204c38p-11 "
    ),
    ("wide_sin", "f64", "usual"): (
        "-0x1.5555555555555p-3 0x1.11111111110c7p-7 -0x1.a01a01a014be4p-13 0x1.71de3a5292d0fp-19 "
        "-0x1.ae6454cce7e47p-26 0x1.6123cae265868p-33 -0x1.ae42e7bd05e9p-41 0x1.8822cc268d8f1p-49 "
    ),
    ("sin", "f64", "precise"): (
        "-0x1.5555555555548p-3,0x1.ab68e251b1197p-57 0x1.111111110f685p-7 -0x1.a01a019bd322cp-13 "
        "0x1.71de354197561p-19 -0x1.ae5e3bd163179p-26 0x1.5d86af2d0c5d9p-33 "
    ),
    ("cos", "f64", "precise"): (
        "-0x1p-1,0x1.844f7e8cea5ccp-58 0x1.5555555555537p-5 -0x1.6c16c16c138ccp-10 0x1.a01a019af24f9p-16 "
        "-0x1.27e4f70515f12p-22 0x1.1ee9547bcb104p-29 -0x1.8f694aa25a7d3p-37 "
    ),
    ("asin", "f64", "usual"): (
        "0x1.555555555539p-3 0x1.333333336e818p-4 0x1.6db6db4279db5p-5 0x1.f1c72c39244d9p-6 0x1.6e89f43c3b752p-6 "
        "0x1.1c6be1dcea35ap-6 0x1.c6fdbe01bae72p-7 0x1.8ec3102bc91dep-7 0x1.abcedfcfa42a3p-8 0x1.3ff4df8b9023ep-6 "
        "-0x1.09d34abeff4eep-6 0x1.056d6757b2023p-5 "
    ),
    ("atan", "f64", "usual"): (
        "-0x1.555555555544cp-2 0x1.9999999984109p-3 -0x1.2492491fa1f61p-3 0x1.c71c709e135eep-4 -0x1.745d0230973e1p-4 "
        "0x1.3b12b2e43907fp-4 -0x1.11089cdfc079ap-4 0x1.e17815b7f3724p-5 -0x1.ad32b44be2fdcp-5 0x1.7ee3e3eb27e9ep-5 "
        "-0x1.4f44f77e80231p-5 0x1.17158ffc65d4fp-5 -0x1.a725ddac3eb64p-6 0x1.162b6c91dcd4dp-6 -0x1.2cf62c3e97504p-7 "
        "0x1.f96a0641c55efp-9 -0x1.31282dcd46a2ap-10 0x1.d3b748b9d576p-13 -0x1.53e29a6e5fa53p-16 "
    ),
    ("atan_step", "f64", "usual"): (
        "-0x1.55555555554aep-2 0x1.999999995e304p-3 -0x1.249248eb76af2p-3 0x1.c71c3daa04e9bp-4 -0x1.74505811f3d98p-4 "
        "0x1.395ae5457627ep-4 -0x1.e3a628520ff24p-5 "
    ),
    ("eighth_atan", "f64", "precise"): (
        "-0x1.555555555553dp-2,0x1.add8a199b30adp-56 0x1.99999999957b2p-3 -0x1.24924922a993cp-3 0x1.c71c70e4c038cp-4 "
        "-0x1.745cf8ba2fe6ap-4 0x1.3b1116e8d7d38p-4 -0x1.10eba0d9db723p-4 0x1.df0e093809422p-5 -0x1.9ccd5918cb9bap-5 "
        "0x1.37c88ba4706b3p-5 -0x1.254ec8b39f8c5p-6 "
    ),
    ("sinh", "f64", "usual"): (
        "0x1.5555555555559p-3 0x1.111111110f648p-7 0x1.a01a01b00c328p-13 0x1.71ddf7f261273p-19 0x1.af5f6935faae4p-26 "
    ),
    ("cosh", "f64", "usual"): (
        "0x1.000000000000cp-1 0x1.555555554fe0ep-5 0x1.6c16c18606b21p-10 0x1.a01995b5d18e1p-16 0x1.28b1012002e47p-22 "
    ),
    ("erf", "f64", "usual"): (
        "0x1.06eba8214db68p-3 -0x1.812746b0379b2p-2 0x1.ce2f21a0408d1p-4 -0x1.b82ce311ee094p-6 0x1.565bccf7e264cp-8 "
        "-0x1.c02db014960cp-11 0x1.f9a2b7544750ep-14 -0x1.f4ca203bc06c1p-17 0x1.b97e436e8b673p-20 "
        "-0x1.5bfe7168c3f22p-23 0x1.d6e3bad7741ebp-27 -0x1.ab155850cc0b5p-31 "
    ),
    ("erf", "f64", "precise"): (
        "0x1.06eba8214db69p-3,-0x1.cfa04d8797e7ap-57 -0x1.812746b0379e6p-2,0x1.df10994d71ba9p-58 "
        "0x1.ce2f21a042b2p-4 -0x1.b82ce31284972p-6 0x1.565bcd0dafbbcp-8 -0x1.c02db3d8d7da2p-11 0x1.f9a3219eadad2p-14 "
        "-0x1.f4d1df0ae4bc6p-17 0x1.b9deef550822p-20 -0x1.5f1d23ce5b93fp-23 0x1.f7a34b2aaa4d1p-27 "
        "-0x1.38686912509ebp-30 0x1.05737dfcffeaep-34 "
    ),
    ("log2_erfc", "f64", "usual"): (
        "-0x1.ef5bbc912e9d8p+2 -0x1.97f093d659023p+2 -0x1.552b38b78253p+0 -0x1.85301a37a57d8p-6 0x1.519c098f018d3p-8 "
        "-0x1.14fd2a7c2253bp-10 0x1.9962ae2cfd913p-13 -0x1.f530723d84282p-16 0x1.79f78a7ccd454p-19 "
        "0x1.3ba3b79712201p-22 -0x1.0bb64e6d63a93p-22 0x1.65a2eed4cd559p-24 -0x1.61a25397ddce7p-26 "
        "0x1.01382c2a7d332p-28 -0x1.bbf1414c3fbe5p-33 -0x1.f4d6ff603948p-34 0x1.80e19a6d3505ap-36 "
    ),
    ("erfc", "f64", "usual"): (
        "0x1.64c3653590cd8p-2 -0x1.027f77023e242p+0 0x1.b501459a339cfp+0 -0x1.122023697ff96p+1 0x1.046ec07faabe1p+1 "
        "-0x1.596ace193db25p+0 0x1.a25207c2a11a3p-2 0x1.14e3369883e33p-2 -0x1.7dcb9719f807ep-2 0x1.09c4ef0a7fbb2p-4 "
        "0x1.7c43e3fa7c5efp-3 -0x1.d37becf4a97fp-4 -0x1.690641d67e513p-4 0x1.a8d3e736eddffp-4 0x1.89725792fc9d8p-5 "
        "-0x1.6aa9fb20d624cp-4 -0x1.3a6b32fe27bf5p-5 0x1.2ec07d5689ebdp-4 0x1.a050255c09ed6p-5 -0x1.2fe84613aa9a2p-5 "
        "-0x1.a88149e170825p-5 -0x1.0f5bc3bab5397p-6 "
    ),
    ("erfc", "f64", "precise"): (
        "0x1.64c3653590cd8p-2,0x1.f52de85dbb4b4p-57 -0x1.027f77023e24bp+0,-0x1.a7b199400242dp-56 "
        "0x1.b501459a339d6p+0,-0x1.5890375a44889p-54 -0x1.122023697f68dp+1,0x1.fddb98152d4f8p-53 "
        "0x1.046ec07faa2e5p+1,-0x1.99853ca66c303p-56 -0x1.596ace19e650ap+0 0x1.a25207c2c4569p-2 0x1.14e3374b96c31p-2 "
        "-0x1.7dcb966acb9aep-2 0x1.09c489f32a145p-4 0x1.7c437efe27ddep-3 -0x1.d37417d342fe1p-4 -0x1.68edc78d9c9d6p-4 "
        "0x1.a887139345461p-4 0x1.86716d1add7a3p-5 -0x1.6a1bc23819ac2p-4 -0x1.234e72b154d3ap-5 0x1.3c5d7805fc213p-4 "
        "0x1.63130888d28a8p-5 -0x1.dfa203a6da44fp-5 -0x1.0640b68b35603p-4 -0x1.973118c8cbaa2p-11 0x1.8994a8a83966p-6 "
        "0x1.2c1695cea955bp-7 "
    ),
    ("sinpi", "f64", "usual"): (
        "0x1.243f6a8885a31p+2 -0x1.33e31eceb21aep+1 0x1.288a7a8a915d5p-1 -0x1.490a4b7944e94p-4 0x1.db7a4838cd6e7p-8 "
        "-0x1.e343d459afb6bp-12 0x1.6c851563a92eep-16 -0x1.a78df599a16fdp-21 "
    ),
    ("log_sinc", "f64", "usual"): (
        "-0x1.a51a662530813p+0 -0x1.151322ac73d9ap-1 -0x1.5b40cb183b59ap-2 -0x1.010b34f152154p-2 "
        "-0x1.9a02536856996p-3 -0x1.5561d98fc1469p-3 -0x1.2513264055258p-3 -0x1.f6bd83a70a51p-4 -0x1.0259276ee7903p-3 "
        "-0x1.fcfe7399a6777p-6 -0x1.3545f6fad4764p-2 0x1.44e9220afe00cp-2 -0x1.dd5b9b5cc2307p-2 "
    ),
    ("cotpi", "f64", "usual"): (
        "0x1.a51a6625307d4p+1 0x1.151322ac7d5dp+1 0x1.0470984c27c6cp+1 0x1.010b36a4b72ddp+1 0x1.004130574822fp+1 "
        "0x1.000fdcbed6209p+1 0x1.0009a5320e752p+1 0x1.ff5b850f3fffdp+0 0x1.036d3273a6be1p+1 0x1.cc07688589047p+0 "
        "0x1.8da48f09fa62fp+1 -0x1.2188c38641f08p+1 0x1.a4fff185e60cp+3 -0x1.047a48768b47ap+4 0x1.144bf2816f117p+4 "
    ),
    ("lgamma", "f64", "usual"): (
        "-0x1.59d1fe7e2b85ap-5 -0x1.009230d25df59p-3 0x1.8bc0885a5ac5bp-5 -0x1.5f029f823fc41p-6 0x1.4f3372a71e3p-7 "
        "-0x1.4eb219793babap-8 0x1.581f7d37c2c7p-9 -0x1.69226678b2585p-10 0x1.80b978a716c08p-11 "
        "-0x1.9e95c9c4341ddp-12 0x1.c2d22a078e49bp-13 -0x1.edd39c9526705p-14 0x1.102bccbb85021p-14 "
        "-0x1.2da5626c9c78cp-15 0x1.4ef6e0f5dc411p-16 -0x1.740c200b3a61ep-17 0x1.a7e666f55f74dp-18 "
        "-0x1.f3e02e9c28ccdp-19 0x1.017f877d50dfdp-19 -0x1.898c01bc9e57cp-21 0x1.4d603d2ff87abp-21 "
        "-0x1.cffccd5e7535ep-21 0x1.878b06e80e705p-22 0x1.5c993b848643fp-22 -0x1.a1af572e76988p-23 "
        "-0x1.21521bdc897eap-22 0x1.05f741eae1e28p-22 0x1.2444ea59135dbp-25 -0x1.9d3cce0869796p-24 "
        "0x1.c3a78eed3dde8p-27 0x1.8587d04043107p-26 -0x1.82bb7c4745cdep-27 0x1.c1585bd335b7ap-30 "
    ),
    ("lgamma_far", "f64", "usual"): (
        "-0x1.55555555554fap-5 0x1.3e93e93d9a616p-9 -0x1.93192e66b8871p-11 0x1.35a22456db2c4p-11 "
        "-0x1.b831e352e0308p-11 0x1.f1c5ac93b26f2p-10 -0x1.87f1773f08126p-8 0x1.68d8e4f3ebfefp-6 "
        "-0x1.3cf09ad193fe5p-4 0x1.b7e9429ad7628p-3 -0x1.8f2cbba92f721p-2 0x1.56c47b512addfp-2 "
    ),
    ("log_factorial", "f64", "usual"): (
        "0x1.eeb95b094c191p-2 -0x1.2aed059bd60bcp-3 0x1.01af62a292d15p-4 -0x1.007aa83ce02ep-5 0x1.133423520eb38p-6 "
        "-0x1.34dbda268427fp-7 0x1.64f066aa90319p-8 -0x1.a50347dd425d7p-9 0x1.f81492602e268p-10 "
        "-0x1.3140214d38109p-10 0x1.750f6da6af3bfp-11 -0x1.cafc68a099475p-12 0x1.1c1f7cf1cfd1cp-12 "
        "-0x1.66122f4af1d53p-13 0x1.c2a0fe3e5cbdap-14 -0x1.ef37ed96593c7p-15 0x1.2ac30593f649bp-15 "
        "-0x1.5ac285513b6aap-15 0x1.d1a17b95a4983p-16 "
    ),
    ("stirling", "f64", "usual"): (
        "-0x1.55555555554a8p-5 0x1.3e93e93d0cab2p-9 -0x1.93192d7028c7ap-11 0x1.35a205438b933p-11 "
        "-0x1.b8352b9230baep-11 0x1.f2780e853eea3p-10 -0x1.8dc372d283379p-8 0x1.8437ec3bf57bfp-6 "
        "-0x1.8ed1cfa63afbdp-4 0x1.7e998d1a718d8p-2 -0x1.3cf2ae66e795fp+0 0x1.af86ade348159p+1 -0x1.d1b61478d22fep+2 "
        "0x1.811891a3784adp+3 -0x1.d40881f6b414cp+3 0x1.8882adb746eap+3 -0x1.94e66ecaed8c1p+2 0x1.82917edbeb511p+0 "
    ),
    ("digamma", "f64", "usual"): (
        "-0x1.90f34478c9e99p-5 -0x1.b1cb63005ee98p-2 0x1.eca189b8e6da8p-3 -0x1.2feeeb98a79c8p-3 0x1.8512e5905cffep-4 "
        "-0x1.fb44202a0de2dp-5 0x1.4de9aa05ce1cbp-5 -0x1.b9f8b122f332p-6 0x1.256475e865278p-6 -0x1.863562b9541cfp-7 "
        "0x1.03c007906acb4p-7 -0x1.5a06c6e78cd4fp-8 0x1.cd3e561584656p-9 -0x1.336b9546fac5bp-9 0x1.980ed6aaff2f4p-10 "
        "-0x1.0fca4556c9c5ap-10 0x1.7b4240855563p-11 -0x1.fc6a410b3b6c2p-12 0x1.dc52feddf24bfp-13 "
        "-0x1.33c6bd40c0be5p-13 0x1.1064026cc1fedp-12 -0x1.729b6405cdf2fp-13 "
    ),
    ("digamma_far", "f64", "usual"): (
        "0x1.5555555554cfap-5 -0x1.ddddddd67fffcp-8 0x1.f7df74bfebacp-9 -0x1.0eed7115413fbp-8 0x1.ef38060afcc03p-8 "
        "-0x1.56da653ec3345p-6 0x1.4514030c8bf32p-4 -0x1.7625c6ef5e286p-2 0x1.ca5fffb474441p+0 -0x1.0c338240f0f15p+3 "
        "0x1.16ed0bc464e6ep+5 -0x1.ed3031be487dep+6 0x1.68138e7676d7bp+8 -0x1.a88407c7e61dp+9 0x1.8b2a26d6ad397p+10 "
        "-0x1.1a9f4fccbd4b2p+11 0x1.2ad83f08e2cc2p+11 -0x1.b73d36e3b276bp+10 0x1.90107527285a9p+9 "
        "-0x1.53c40bc97a773p+7 "
    ),
    ("erfcx", "f64", "usual"): (
        "0x1.03148b5f9261dp-2 -0x1.8df4cdbd61a96p-1 0x1.5d40a2324c5dfp+0 -0x1.b0fdddbee453ap+0 0x1.79703b437eaf6p+0 "
        "-0x1.86984b2e33792p-1 0x1.238722b2ed835p-8 0x1.426c152d4ee77p-2 -0x1.2b789a8ab6f5bp-3 -0x1.b58ad9a976828p-4 "
        "0x1.b2034ee8f3a81p-4 0x1.6ac475ce2b647p-5 -0x1.17bbd881ee26p-4 -0x1.cbfcfc96284ap-6 0x1.69e760e9c84a9p-5 "
        "0x1.a0aa788895d75p-6 -0x1.c373022b10e28p-6 -0x1.a58c63b4950b4p-6 0x1.e0bced0c6310cp-7 0x1.8ae98b8bd4c8dp-6 "
        "-0x1.593712ee070a7p-8 -0x1.1e45709e670dap-6 0x1.67b2714715286p-11 0x1.c866d591937c7p-8 "
    ),
    ("normal_tail", "f64", "usual"): (
        "-0x1.cf6a8bb6648b4p-5 -0x1.5cca0c1fa7ecep-1 0x1.de556bb4d32aep-1 -0x1.0fdc50e34a14cp-1 0x1.527261319cfa3p-4 "
        "-0x1.a725ff8323f7ep-3 0x1.0514c601c5bd9p-1 -0x1.1d38c4fc8d4bcp-2 -0x1.34240dae0d81dp-4 -0x1.98f6ac3749706p-3 "
        "0x1.e56056136ae36p-2 -0x1.f88e54aa9d4a8p-6 -0x1.370013e2fd1d3p-3 -0x1.99d035974efa2p-2 0x1.54b20d74b218ep-2 "
        "0x1.163b59182015ep-2 0x1.80e0275bc6291p-4 -0x1.0964c1c96ea81p-1 -0x1.0cef2328ccb5ep-3 0x1.70aa55cc3d17ep-3 "
        "0x1.1286466e36613p-1 -0x1.30804c545a4e8p-3 -0x1.c214b680aa0e1p-2 -0x1.65a7d2c3c6cc3p-4 0x1.dcd057a9efc3fp-2 "
        "-0x1.72eae176e89aep-3 "
    ),
    ("erfinv", "f64", "usual"): (
        "0x1.8244b4540a1adp-2 0x1.ff8666bb1461ap-3 -0x1.01f7f04aa3f1ap-9 -0x1.bb9627a1f58fap-10 0x1.c4dab7c5ee883p-13 "
        "0x1.fcca0b3d45113p-18 -0x1.471ec4d44cedbp-18 0x1.5450972621fe7p-22 0x1.289ea228d0c58p-24 "
        "-0x1.bb1a9f7453df8p-27 -0x1.19d6b0d78a064p-32 0x1.432734db9065bp-32 -0x1.75848230791bep-36 "
        "-0x1.306c72f649a8dp-38 0x1.db2fb6e671ea4p-41 0x1.20eb2438345aap-46 -0x1.5c8ed1166fbfdp-46 "
        "0x1.9ea0ea721088bp-50 0x1.1ca521ee133e8p-52 -0x1.c57320e438c2p-55 0x1.704c0418f5791p-60 "
        "0x1.99bd58b4d13efp-62 -0x1.df1f6bef13895p-66 "
    ),
    ("erfinv_tail", "f64", "usual"): (
        "-0x1.2eacc7dcd86b8p-3 -0x1.f359364a0c287p-3 0x1.5f503d2797283p-1 0x1.34039bb307b78p-1 -0x1.cebef1031980fp-1 "
        "-0x1.9af94e5656b92p-2 -0x1.2a3852c9c5a8dp-1 0x1.05dd06838fa86p+1 -0x1.4cdd6ac972c23p+1 -0x1.8f86cfee34f91p+5 "
        "-0x1.360e9e988cf4dp+9 -0x1.62d180d490963p+12 -0x1.ff394256ebb98p+14 -0x1.b22f42f40bdf4p+11 "
        "0x1.e44d0cd401e8cp+20 0x1.db422365c8c21p+23 -0x1.b0dfb5d319463p+23 -0x1.a5881c207bd29p+29 "
        "-0x1.4be935cac80a6p+31 0x1.c27675f526aebp+34 0x1.5a155574c1f9bp+37 -0x1.57324fc658a04p+39 "
        "-0x1.aa4b33479696fp+42 0x1.6d6218cb03f9dp+43 0x1.821c968099605p+47 -0x1.9374d5c2b0358p+46 "
        "-0x1.0ddc1570608bdp+52 -0x1.0706db4b29addp+50 0x1.242a09debed7cp+56 0x1.ce83a8ecfe373p+55 "
        "-0x1.e19445324aba1p+59 -0x1.238d0cfcf19c3p+60 0x1.23b0693afc08ep+63 0x1.c338304a3958fp+63 "
        "-0x1.e88ead0e8a55ap+65 -0x1.bdd6f5f741673p+66 0x1.f7f8c4dedb9f2p+67 0x1.0397ad3584e6cp+69 "
        "-0x1.e0eff6a18f77p+68 -0x1.0ff21f6f36349p+70 "
    ),
    ("ndtri", "f64", "usual"): (
        "-0x1.aca27a838313bp-5 0x1.69b3eab04ee58p-2 -0x1.6cd293ae80ba5p-9 -0x1.39a9bdc7b8b05p-9 0x1.403765915f67dp-12 "
        "0x1.67c4b075aae66p-17 -0x1.ce9e28d3e29a8p-18 0x1.e1471ed94d394p-22 0x1.a37bc9ea43bf6p-24 "
        "-0x1.3952640df0defp-26 -0x1.8e9486916fd19p-32 0x1.c901f087abc59p-32 -0x1.081dcd84432e1p-35 "
        "-0x1.ae8557df1fd81p-38 0x1.500154d24d595p-40 0x1.98a9d6ad0959ap-46 -0x1.ecedba269e776p-46 "
        "0x1.251bcc9943b51p-49 0x1.92a4ff248ed54p-52 -0x1.408aff76a54c6p-54 0x1.031f0b364cfc9p-59 "
        "0x1.226d8b5f5376fp-61 -0x1.5355c48bc5505p-65 "
    ),
    ("ndtri_tail", "f64", "usual"): (
        "-0x1.ac0c071b740dbp-3 -0x1.6117bb2a44726p-2 0x1.f0d50c7ce0fb5p-1 0x1.b3990383f20edp-1 -0x1.4735f3008d8e1p+0 "
        "-0x1.229a36b21d20cp-1 -0x1.a5bf2b301debdp-1 0x1.7254a8dfe0e01p+1 -0x1.d6bee4e9905efp+1 -0x1.1a81e967ac0c1p+6 "
        "-0x1.b67bb234c12e1p+9 -0x1.f5ca7644c228cp+12 -0x1.698027b0b53aap+15 -0x1.32b3f73da1c89p+12 "
        "0x1.56799f81ecc0bp+21 0x1.500cb5e0ca907p+24 -0x1.325df4aa3a874p+24 -0x1.2a0e78b1c3894p+30 "
        "-0x1.d53aae3a16518p+31 0x1.3e80ea3f44f37p+35 0x1.e949907d0f328p+37 -0x1.e54af23f09ca8p+39 "
        "-0x1.2d54a42f07dbp+43 0x1.024e09de6f7f2p+44 0x1.10e841f53be0ep+48 -0x1.1d211af14a4adp+47 "
        "-0x1.7d71671a26401p+52 -0x1.742a3d371fdb6p+50 0x1.9cecc29dd3a36p+56 0x1.47003078726cp+56 "
        "-0x1.5445cdad264e3p+60 -0x1.9c2b4fe0f34fp+60 0x1.9c245e448feb1p+63 0x1.3ee33b22207c3p+64 "
        "-0x1.59188d875d129p+66 -0x1.3b05f26a34f77p+67 0x1.63ea095a85afbp+68 0x1.6ec412413d819p+69 "
        "-0x1.539127889773fp+69 -0x1.801e663de91e2p+70 "
    ),
    ("i0", "f64", "usual"): (
        "0x1.fffffffffffffp-3 0x1.000000000002dp-6 0x1.c71c71c71b0dp-12 0x1.c71c71c7740eep-18 0x1.2345677d5bffbp-24 "
        "0x1.02e85e296c086p-31 0x1.5229cc45de6cp-39 0x1.523b00532f02fp-47 0x1.09c0aa9e28ae5p-55 0x1.795f5763bef29p-64 "
    ),
    ("i0_far", "f64", "usual"): (
        "0x1.821ba0d5e7afp-4 -0x1.e96573e84df2bp-5 0x1.cbf0f3769b165p-4 -0x1.bf0463758a7bap-3 0x1.c956771d7da35p-2 "
        "-0x1.f9d277b3f7045p-1 0x1.31ec234b82bbcp+1 -0x1.7a169c842d9e1p+2 0x1.7e68ad91c705dp+3 -0x1.d37647d0bc373p+2 "
        "-0x1.0f76eb93dbd3cp+6 0x1.1cb8aad7ccd8dp+8 -0x1.2b843ad928cbbp+8 -0x1.1b8a286d9f224p+10 "
        "0x1.7c1f892b01cf8p+11 0x1.34a5fa5b49d37p+12 -0x1.470ab4918c5a2p+14 -0x1.f5065537f2996p+14 "
        "0x1.07f95da0badcap+17 0x1.0c22a133d5d95p+18 -0x1.92e3463e80889p+19 -0x1.2d603dc33bc32p+21 "
        "0x1.348816df2cb9fp+22 0x1.2456ef043d611p+24 -0x1.f09c8371e6435p+24 -0x1.b11b33578d4e5p+26 "
        "0x1.7e38a2799a85ap+27 0x1.b5f6abdabbe8ap+28 -0x1.d3f45059039d2p+29 -0x1.e07ed6ed5e4cp+29 "
        "0x1.72ee31a731345p+31 0x1.3b5fd9faa4fbp+27 -0x1.126d1da3dcddbp+32 0x1.5d2468f36aaabp+31 "
    ),
    ("i1", "f64", "usual"): (
        "0x1.0000000000011p-3 0x1.5555555554b09p-8 0x1.c71c71c7600bep-14 0x1.6c16c15ea7706p-20 0x1.845c8d0af77c8p-27 "
        "0x1.27e4953743e42p-34 0x1.523af6023405p-42 0x1.2af617651e139p-50 0x1.d80009673fcb2p-59 "
    ),
    ("i1_far", "f64", "usual"): (
        "0x1.53f037b2b5a6p-5 0x1.6db7c32a499d3p-3 -0x1.542d36991f0e9p-2 0x1.431421c54731dp-1 -0x1.3c59a3392db39p+0 "
        "0x1.44b5b79876fe5p+1 -0x1.6314c1df7140bp+2 0x1.94e699237e3b4p+3 -0x1.aba7f22c22854p+4 0x1.2ef3da2bd3047p+5 "
        "0x1.184a3cf77adb8p+4 -0x1.e31f3425012eep+7 0x1.4ba964c7c7ed9p+8 0x1.14c58a338a0f1p+10 -0x1.c2dc57df57e5cp+11 "
        "-0x1.c93ab97bf556p+11 0x1.5f8b661c5d498p+14 0x1.8d5e3cea77837p+14 -0x1.168b7fac2857ep+17 "
        "-0x1.ebfe3729f0eeep+17 0x1.bc6a2e646346fp+19 0x1.24ab0f58092cp+21 -0x1.66d3fecd28baap+22 "
        "-0x1.1d6e4e8fa514ap+24 0x1.2159967b97bddp+25 0x1.a65cb3100e18ep+26 -0x1.b12cfe74e6b2ap+27 "
        "-0x1.a6f38cd27c83p+28 0x1.011be1056cc45p+30 0x1.beaafd176db52p+29 -0x1.8e1b5fa66ffefp+31 "
        "0x1.5dca83e64bcacp+25 0x1.21a6583025b51p+32 -0x1.7fd83e5c6ec8dp+31 "
    ),
    ("erf_16_pieces", "f64", "usual"): (
        "0x0p+0,0x1.bccfec24855b8p-2,0x1.7fb9bfaed8078p-1,0x1.d4970f9ce00d9p-1,0x1.f4f693b67bd77p-1,"
        "0x1.fdea6e062d0c9p-1,0x1.ffb5bdf67fe6fp-1,0x1.fff86cfd3e657p-1,0x1.ffff6f9f67e55p-1,"
        "0x1.fffff82cdcf1bp-1,0x1.ffffffb127525p-1,0x1.fffffffdbff2ap-1,0x1.fffffffff4188p-1,"
        "0x1.ffffffffffd27p-1,0x1.ffffffffffff8p-1,0x1p+0 0x1.20dd750429b6dp+0,0x1.e9d5a8e4c9354p-1,"
        "0x1.2a8dcede36742p-1,0x1.059f59af7a8f6p-2,0x1.499d478bca739p-4,0x1.2a875b5ffab95p-6,"
        "0x1.84ba3004a503cp-9,0x1.6be02102b3373p-12,0x1.e9b5e8d00d84bp-16,0x1.d9c73698fd5bbp-20,"
        "0x1.4980cb3c7ac1ep-24,0x1.4979ac8adec98p-29,0x1.d9a880f0d76fep-35,0x1.e981028cd8c65p-41,"
        "0x1.6ba91ab299d6dp-47,0x1.846e9d9cc89e6p-54 0x1.e2806ca1b914ep-48,-0x1.8dfd9939e3801p-2,"
        "-0x1.e526702918818p-2,-0x1.3eda354ddd5ecp-2,-0x1.0bcfca21947cp-3,-0x1.2f3178cd7aa38p-5,"
        "-0x1.d9c2ea85a92dp-8,-0x1.02b15777eb691p-10,-0x1.8de3cd290a7bcp-14,-0x1.b11017e7d70cep-18,"
        "-0x1.4ea6ce69735a4p-22,-0x1.7015eec359a2p-27,-0x1.20a2ae9371fp-32,-0x1.43262ab188a57p-38,"
        "-0x1.028a3900d79cp-44,-0x1.27e0421fc232fp-51 -0x1.812746b03b6cdp-2,-0x1.b588d8dc600bcp-3,"
        "0x1.fe0796bb89703p-5,0x1.57b85ad43b413p-3,0x1.d6631e1a283b2p-4,0x1.68d1c45b91a01p-5,"
        "0x1.60898536e7325p-7,0x1.cc1d8868870f9p-10,0x1.9aa489e396c32p-13,0x1.fc0dfadb69ad1p-17,"
        "0x1.b771d9b8e09ddp-21,0x1.0b48779dbe17p-25,0x1.cb2a2eb4d9caap-31,0x1.1756eba27794ap-36,"
        "0x1.e29289c1a7b21p-43,0x1.2873f6e8a1fc2p-49 0x1.c73345309dfc9p-35,0x1.62338788bb25p-3,"
        "0x1.0fa23021bc911p-3,0x1.8e90c29fd451ap-10,-0x1.974c036872109p-5,-0x1.09648dd32cbc2p-5,"
        "-0x1.5eb1c899ecbb1p-7,-0x1.1bff706655499p-9,-0x1.2c7d5ef05403ap-12,-0x1.ac4e1aa40474fp-16,"
        "-0x1.a26c653f624aap-20,-0x1.1b44b651f06a3p-24,-0x1.0bc6ed1647a11p-29,-0x1.6359d64d81d71p-35,"
        "-0x1.4c4e6ac0a72dap-41,-0x1.b74ca511aa3a2p-48 0x1.ce2f2129bb30dp-4,0x1.26cf85c9c04c5p-5,"
        "-0x1.fa21ebbb77bafp-5,-0x1.a2893b38c1424p-5,-0x1.17d430ac5692dp-9,0x1.ad8b1490acd3bp-7,"
        "0x1.d854f735105f3p-8,0x1.fc0f76bb6896cp-10,0x1.490a4d36c04dbp-12,0x1.131810d03b102p-15,"
        "0x1.3302bb2b2267bp-19,0x1.d23fef357cd0ep-24,0x1.e7ba455f8b499p-29,0x1.62636da085a82p-34,"
        "0x1.67e68fb880d4p-40,0x1.00943d36eeedp-46 0x1.2f10eb62ab614p-25,-0x1.a1bcaabd5d3dep-5,"
        "-0x1.31546d97d0a94p-6,0x1.4d6af4545cdfbp-6,0x1.d857f2dcb01b2p-7,-0x1.f00fa926a003p-13,"
        "-0x1.897719b2551f7p-9,-0x1.4a2228532d692p-10,-0x1.145464ea1da28p-12,-0x1.1629d9734e73dp-15,"
        "-0x1.67f42e665af1ep-19,-0x1.357d65b680b9ep-23,-0x1.68933eee9eff1p-28,-0x1.203ee788b0647p-33,"
        "-0x1.3f009e6070151p-39,-0x1.ebe3ffbc9a725p-46 -0x1.b82ed806f25d2p-6,-0x1.5b4abd91b482fp-9,"
        "0x1.37e53cd529e44p-6,0x1.4ccf0eb050f43p-8,-0x1.954ab3c6cd145p-8,-0x1.87188b1b673ffp-9,"
        "0x1.88cdf99a1b57fp-12,0x1.26888f177d5d8p-11,0x1.647f6555905cfp-13,0x1.c22a5b2e87147p-16,"
        "0x1.58b4cc4100eb8p-19,0x1.53a637c284ad1p-23,0x1.bc2db217a1c52p-28,0x1.88c6c485305fcp-33,"
        "0x1.db96e973189e7p-39,0x1.8dbf68c5f61d9p-45 0x1.122fea272ee98p-18,0x1.6ee0d7fe0b097p-7,"
        "0x1.0980044e1555fp-13,-0x1.8330750d5bb14p-8,-0x1.2e44514e1eda9p-11,0x1.9a7e7ceb792fdp-10,"
        "0x1.b325b23809be2p-12,-0x1.0fa2f306cf7c3p-13,-0x1.567479d01b102p-14,-0x1.244437d7ce4e1p-16,"
        "-0x1.10f5717d490b9p-19,-0x1.39217e1af95ap-23,-0x1.d0121d4ee0ae7p-28,-0x1.c8cf8ff6373c9p-33,"
        "-0x1.2fecc3d957166p-38,-0x1.149b08ffd01ep-44 0x1.54cdafeb53d95p-8,-0x1.03a541e74395cp-11,"
        "-0x1.e81e4a3c1784p-9,0x1.4101685ce9d8ep-11,0x1.71cf48d63d88bp-10,-0x1.0963772ad35a8p-13,"
        "-0x1.381d042887f32p-12,-0x1.cb8f4901989eep-16,0x1.b2d3400eb40c1p-16,0x1.2be61c965679p-17,"
        "0x1.66c09b213e3e6p-20,0x1.e9955d4598ec4p-24,0x1.9fe8101003ef9p-28,0x1.cacd302634dfep-33,"
        "0x1.50c236b28eac9p-38,0x1.4e30c2896771fp-44 0x1.76a183b3aac1fp-14,-0x1.ff372f183b56dp-10,"
        "0x1.3152d5f6442f8p-11,0x1.d864d5962578ep-11,-0x1.752b9d4a76d37p-12,-0x1.dbffdab9a66cp-13,"
        "0x1.2b16fcf6b9466p-14,0x1.43dd1be276da3p-15,-0x1.389340e88b34cp-19,-0x1.cd87661d65f58p-19,"
        "-0x1.84f096290e0dap-21,-0x1.465916b80608cp-24,-0x1.432f8c6ca8b9fp-28,-0x1.93b4d01400899p-33,"
        "-0x1.495c8e7018d32p-38,-0x1.66938f8924637p-44 -0x1.15f08a626ea52p-10,0x1.ca82be71aa91p-13,"
        "0x1.0ea0b826033b3p-11,-0x1.3298b705755c8p-12,-0x1.08aa46a53f568p-13,0x1.ae5c518f83598p-14,"
        "0x1.283c6987aae4p-16,-0x1.0032ad1261076p-16,-0x1.8a39ac2597ab3p-19,0x1.b0b0a9905e984p-21,"
        "0x1.56a5ecb0fb041p-22,0x1.7b8449cee8df3p-25,0x1.c6fab3ffb17bbp-29,0x1.4ade76315f3efp-33,"
        "0x1.336ab7fe3ff04p-38,0x1.77c5b3dc727bp-44 0x1.09ebf94c98f13p-12,0x1.22b561e1ec0e9p-12,"
        "-0x1.43520f3fbdf98p-13,-0x1.3e42706cf4c69p-14,0x1.6a3bbec5ff6fcp-14,-0x1.70b43a2de849bp-22,"
        "-0x1.278cb40c16e32p-16,0x1.6d838dcfaf4c5p-20,0x1.ff3b8aeb4dffap-20,0x1.f4afa3ec1ea53p-26,"
        "-0x1.bf583b96e0b86p-24,-0x1.68019300a1396p-26,-0x1.0a1d2a6d32916p-29,-0x1.c2857da065b7bp-34,"
        "-0x1.d8d19f4e77fe5p-39,-0x1.405722e79160dp-44 "
    ),
}

TWO_OVER_PI = (
    0x000000, 0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163, 0xABDEBB,
    0xC561B7, 0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129, 0xA73EE8, 0x8235F5, 0x2EBB44,
    0x84E99C, 0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C, 0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F,
    0xEF2F11, 0x8B5A0A, 0x6D1F6D, 0x367ECF, 0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D,
    0x0739F7, 0x8A5292, 0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B, 0x6BABF0,
)
