import torch
import transformers
from maskline.huggingface import Trainer
from support import CATEGORY_IDS

CLASSES = {"num_labels": len(CATEGORY_IDS), "num_queries": 4}
LAYERS = {"encoder_layers": 1, "decoder_layers": 1}


def resnet(*stages, kind=transformers.ResNetConfig):
    return kind(embedding_size=8, hidden_sizes=[8] * 4, depths=[1] * 4, out_features=[f"stage{n}" for n in stages])


def detr():
    sizes = {"d_model": 32, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16}
    config = transformers.DetrConfig(backbone_config=resnet(4), **sizes, **LAYERS, **CLASSES)
    return transformers.DetrForObjectDetection(config)


def rt_detr():
    sizes = {"d_model": 16, "encoder_hidden_dim": 16, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16, "num_denoising": 4}
    channels = {"encoder_in_channels": [8] * 3, "decoder_in_channels": [16] * 3}
    backbone = resnet(2, 3, 4, kind=transformers.RTDetrResNetConfig)
    config = transformers.RTDetrConfig(backbone_config=backbone, **sizes, **channels, **LAYERS, **CLASSES)
    return transformers.RTDetrForObjectDetection(config)


def mask2former():
    sizes = {"feature_size": 32, "mask_feature_size": 32, "hidden_dim": 32, "train_num_points": 64}
    sizes |= {"encoder_feedforward_dim": 16, "dim_feedforward": 16, "encoder_layers": 1, "decoder_layers": 2}
    config = transformers.Mask2FormerConfig(backbone_config=resnet(1, 2, 3, 4), **sizes, **CLASSES)
    return transformers.Mask2FormerForUniversalSegmentation(config)


def make_trainer(build, folder, train, validation=None, compute_metrics=None, **settings):
    """Its `seen` has the sum of each batch's pixels that the model was trained on."""
    torch.manual_seed(0)
    model = build()
    quiet = {"use_cpu": True, "report_to": [], "disable_tqdm": True, "logging_strategy": "no"}
    arguments = transformers.TrainingArguments(folder, learning_rate=1e-3, **quiet, **settings)
    trainer = Trainer(model, arguments, train_dataset=train, eval_dataset=validation, compute_metrics=compute_metrics)
    trainer.seen = []

    def note(module, _, inputs):
        if module.training:
            trainer.seen.append(inputs["pixel_values"].double().sum().item())

    model.register_forward_pre_hook(note, with_kwargs=True)
    return trainer
