package ec2

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	sdk "github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/pricing"
	"github.com/aws/smithy-go"

	"github.com/gompirun/gompi/cloud/internal/rental"
)

const (
	// attempts outlasts about a minute of throttling. Calls that a job can do without get fewAttempts.
	attempts, fewAttempts = 8, 3
	// lag is how long EC2 may deny that something exists after making it.
	lag = 5 * time.Minute
	// pricingRegion has one of the few endpoints of the Price List API, each of which knows all regions.
	pricingRegion = "us-east-1"
)

// The errors of RunInstances after which another zone, or another type, is worth a try.
var (
	capacityCodes = []string{"InsufficientInstanceCapacity", "InsufficientCapacity", "InsufficientHostCapacity", "UnfulfillableCapacity", "Unsupported", "SpotMaxPriceTooLow", "InsufficientFreeAddressesInSubnet"}
	quotaCodes    = []string{"VcpuLimitExceeded", "InstanceLimitExceeded", "MaxSpotInstanceCountExceeded"}
)

// Provider is EC2 in one region.
type Provider struct {
	region  string
	ec2     *sdk.Client
	pricing *pricing.Client

	// What one step has learned or made for the next.
	subnets       map[string]types.Subnet // by zone
	images        map[string]types.Image  // by ID
	securityGroup string
	placement     placement
}

// Open finds credentials, and the region if none is given, as Amazon's own tools do.
func Open(ctx context.Context, place rental.Place) (*Provider, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithRegion(place.Region), config.WithRetryer(newRetryer),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(2*time.Minute)))
	if err != nil {
		return nil, fmt.Errorf("reading the AWS settings: %w", err)
	}
	if settings.Region == "" {
		return nil, errors.New("no region is given: name one, such as us-east-1, or set AWS_REGION")
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return nil, fmt.Errorf("there are no AWS credentials (%w): run aws configure, or set AWS_PROFILE", err)
	}
	return &Provider{
		region: settings.Region, ec2: sdk.NewFromConfig(settings), images: map[string]types.Image{},
		pricing: pricing.NewFromConfig(settings, func(o *pricing.Options) { o.Region, o.RetryMaxAttempts = pricingRegion, fewAttempts }),
	}, nil
}

func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		// The default gives up retrying after many failures, which must not befall a removal.
		o.MaxAttempts, o.RateLimiter = attempts, ratelimit.None
		// A lack of capacity comes as a server's error, but the remedy is another zone.
		o.Retryables = slices.Insert(o.Retryables, 0, retry.IsErrorRetryable(retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
			if hasCode(err, capacityCodes...) {
				return aws.FalseTernary
			}
			return aws.UnknownTernary
		})))
	})
}

func tryBriefly(o *sdk.Options) { o.RetryMaxAttempts = fewAttempts }

// Place implements rental.Provider.
func (p *Provider) Place() rental.Place { return rental.Place{Provider: "ec2", Region: p.region} }

// EnforcesTimeLimit implements rental.Provider.
func (*Provider) EnforcesTimeLimit() bool { return false }

func hasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode())
}

// brief keeps of a refusal what a user can act on.
func brief(err error) error {
	call, isCall := errors.AsType[*smithy.OperationError](err)
	refusal, isRefusal := errors.AsType[smithy.APIError](err)
	if !isCall || !isRefusal {
		return err
	}
	err = fmt.Errorf("%s: %s: %.400s", call.OperationName, refusal.ErrorCode(), refusal.ErrorMessage())
	switch {
	case hasCode(refusal, capacityCodes...):
		return fmt.Errorf("%w: %w", rental.ErrCapacity, err)
	case hasCode(refusal, quotaCodes...):
		return fmt.Errorf("%w: %w", rental.ErrQuota, err)
	case hasCode(refusal, "UnauthorizedOperation", "AccessDeniedException"):
		return fmt.Errorf("%w (docs/cloud.md lists the permissions needed)", err)
	}
	return err
}

// onceVisible repeats a call for as long as EC2 has yet to hear of a group that it has just made.
func onceVisible(ctx context.Context, call func() error) error {
	var backoff rental.Backoff
	for start := time.Now(); ; {
		err := call()
		if !hasCode(err, "InvalidGroup.NotFound", "InvalidSecurityGroupID.NotFound", "InvalidPlacementGroup.Unknown") || time.Since(start) > lag || backoff.Wait(ctx) != nil {
			return err
		}
	}
}

// pages is what the SDK's paginators have in common.
type pages[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(Options)) (Page, error)
}

func eachPage[Page, Options any](ctx context.Context, p pages[Page, Options], visit func(Page)) error {
	for p.HasMorePages() {
		page, err := p.NextPage(ctx)
		if err != nil {
			return brief(err)
		}
		visit(page)
	}
	return nil
}

func filter(name string, values ...string) types.Filter {
	return types.Filter{Name: &name, Values: values}
}
